-- Against account farms. A hold counts as lapsed by the clock, whether or not its units are back yet.
CREATE OR REPLACE FUNCTION check_eligible(customer bigint, sale bigint, lapse_limit bigint, moment timestamptz)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM account_emailaddress WHERE user_id = customer AND verified) THEN
        PERFORM refuse('email_not_verified');
    END IF;

    PERFORM refuse('too_many_lapses')
    FROM orders_order
    WHERE customer_id = customer
      -- "+ 0" keeps the planner on the index by customer, as in check_limit.sql.
      AND sale_id + 0 = sale
      AND status IN ('held', 'expired')
      AND payment_status = 'unpaid'
      -- Within the last day, or a sale with no end would bar them for life.
      AND expires_at BETWEEN moment - interval '1 day' AND moment
    HAVING count(*) >= lapse_limit;
END
$$;
