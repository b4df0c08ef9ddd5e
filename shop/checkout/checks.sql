-- The checks that an order makes in its own transaction. They are functions, so that each is planned once.
-- `migrate` installs them, for old nodes too: one with other arguments is added beside the one that they call.
-- A plan made while a table was small is kept as it grows, so each turns `enable_seqscan` off.
-- With an array among a query's values PostgreSQL would plan it anew for each order, unless told by `plan_cache_mode`.

-- Call off the whole transaction, with a code that says why.
CREATE OR REPLACE FUNCTION refuse(code text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING MESSAGE = code;
END
$$;

-- The accounts that count as one person with this one, itself included: those that have, or had, its mailbox.
CREATE OR REPLACE FUNCTION aliases_of(customer bigint)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    mine text := mailbox_of(email) FROM accounts_user WHERE id = customer;
BEGIN
    RETURN ARRAY(
        SELECT id FROM accounts_user WHERE mailbox_of(email) = mine
        UNION ALL SELECT user_id FROM accounts_formermailbox WHERE mailbox = mine
    );
END
$$;

-- One order at a time for each person, and only from a session that is still good.
-- The hash is `User.get_session_auth_hash`.
CREATE OR REPLACE FUNCTION lock_customer(customer bigint, session_hash text)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    accounts bigint[] := aliases_of(customer);
BEGIN
    PERFORM refuse('not_signed_in')
    FROM (SELECT id, is_active, password FROM accounts_user WHERE id = ANY(accounts) ORDER BY id FOR NO KEY UPDATE) locked
    HAVING bool_or(id = customer AND is_active AND encode(sha256(convert_to(password, 'UTF8')), 'hex') = session_hash)
           IS NOT TRUE;
END
$$;

-- Once the order and its lines are in.
CREATE OR REPLACE FUNCTION check_order(
    customer bigint, sale bigint, offers bigint[], products bigint[], most bigint, lapse_limit bigint, moment timestamptz
) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    -- The snapshot may not know yet what staff have done.
    PERFORM refuse(CASE WHEN published_at <= moment THEN 'not_open' ELSE 'not_found' END) FROM sales_sale
    WHERE id = sale AND (
        paused OR moment < starts_at OR moment >= ends_at OR (published_at <= moment) IS NOT TRUE
        -- A raffle's units are its entrants' first. The draw sets aside what they need in the commit that marks it.
        OR (draws_at IS NOT NULL AND NOT EXISTS (SELECT FROM entries_draw WHERE sale_id = sale AND drawn_at IS NOT NULL))
    );
    PERFORM refuse('withdrawn') FROM sales_offer WHERE id = ANY(offers) AND withdrawn_at IS NOT NULL;
    PERFORM check_eligible(customer, sale, lapse_limit, moment);
    PERFORM check_limit(customer, sale, products, most, moment);
END
$$;

-- Before a shopper joins a queue. It takes no lock, and so writes nothing.
CREATE OR REPLACE FUNCTION check_joining(
    customer bigint, session_hash text, sale bigint, lapse_limit bigint, moment timestamptz
) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM FROM accounts_user
    WHERE id = customer AND is_active AND encode(sha256(convert_to(password, 'UTF8')), 'hex') = session_hash;

    IF NOT FOUND THEN
        PERFORM refuse('not_signed_in');
    END IF;
    PERFORM check_eligible(customer, sale, lapse_limit, moment);
END
$$;

-- Against account farms.
CREATE OR REPLACE FUNCTION check_eligible(customer bigint, sale bigint, lapse_limit bigint, moment timestamptz)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM account_emailaddress WHERE user_id = customer AND verified) THEN
        PERFORM refuse('email_not_verified');
    END IF;
    IF lapses_of(aliases_of(customer), sale, moment) >= lapse_limit THEN
        PERFORM refuse('too_many_lapses');
    END IF;
END
$$;

-- A hold counts as lapsed by the clock, whether or not its units are back yet. One that its buyer cancelled counts
-- in full from half its time on, and in proportion before: any fixed threshold could be dodged by cancelling sooner.
CREATE OR REPLACE FUNCTION lapses_of(accounts bigint[], sale bigint, moment timestamptz)
RETURNS numeric LANGUAGE plpgsql STABLE SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (
        SELECT coalesce(sum(least(
            1, 2 * extract(epoch FROM given_up_at - created_at) / nullif(extract(epoch FROM expires_at - created_at), 0)
        )), 0)
        FROM orders_order
        WHERE customer_id = ANY(accounts)
          -- "+ 0" keeps the planner on the index by customer, as in check_limit.
          AND sale_id + 0 = sale
          AND (status IN ('held', 'expired') OR given_up_at IS NOT NULL)
          AND payment_status = 'unpaid'
          -- Within the last day, or a sale with no end would bar them for life.
          AND coalesce(given_up_at, expires_at) BETWEEN moment - interval '1 day' AND moment
    );
END
$$;

-- Refuse if the customer and their aliases now have too many of any of these products. Their row must be locked, or two
-- orders could each miss the other.
CREATE OR REPLACE FUNCTION check_limit(
    customer bigint, sale bigint, products bigint[], most bigint, moment timestamptz
) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    accounts bigint[] := aliases_of(customer);
BEGIN
    PERFORM refuse(CASE WHEN bool_or(o.status = 'held' AND o.expires_at <= moment)
                        THEN 'own_hold_lapsed' ELSE 'limit_reached' END)
    -- "OFFSET 0" makes it find the lines from the orders, however few there were of either when it was planned.
    FROM orders_order o, LATERAL (SELECT product_id, quantity FROM orders_orderline WHERE order_id = o.id OFFSET 0) line
    WHERE o.customer_id = ANY(accounts)
      -- "+ 0" rules out the index by sale, which the planner takes for empty when a sale has just opened.
      AND o.sale_id + 0 = sale
      AND o.status IN ('held', 'paid', 'fulfilled')
      AND line.product_id = ANY(products)
    GROUP BY line.product_id
    HAVING sum(line.quantity) > most;
END
$$;

-- What the pages warn of before `check_limit` refuses. A hold that is past its time would make way, so it is left out.
CREATE OR REPLACE FUNCTION units_ordered(customer bigint, sales bigint[], moment timestamptz)
RETURNS TABLE (sale bigint, product bigint, units bigint)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    accounts bigint[] := aliases_of(customer);
BEGIN
    RETURN QUERY SELECT o.sale_id, line.product_id, sum(line.quantity)
    FROM orders_order o, LATERAL (SELECT product_id, quantity FROM orders_orderline WHERE order_id = o.id OFFSET 0) line
    WHERE o.customer_id = ANY(accounts)
      AND o.sale_id + 0 = ANY(sales)
      AND (o.status IN ('paid', 'fulfilled') OR (o.status = 'held' AND o.expires_at > moment))
    GROUP BY o.sale_id, line.product_id;
END
$$;
