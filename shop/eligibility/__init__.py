"""Who may buy: the rules that a sale asks before a shopper joins its queue, enters its raffle or orders."""
