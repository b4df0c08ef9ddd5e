"""What an order costs: shipping, discounts, tax, and rules of your own. See docs/pricing.md."""
