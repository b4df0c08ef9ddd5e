-- Against account farms. A hold counts as lapsed by the clock, whether or not its units are back yet.
SELECT refuse(CASE WHEN verified THEN 'too_many_lapses' ELSE 'email_not_verified' END)
FROM (SELECT EXISTS (SELECT FROM account_emailaddress WHERE user_id = %(customer)s AND verified)) AS email (verified)
WHERE NOT verified OR %(lapse_limit)s <= (
    SELECT count(*)
    FROM orders_order
    WHERE customer_id = %(customer)s
      -- "+ 0" keeps the planner on the index by customer, as in check_limit.sql.
      AND sale_id + 0 = %(sale)s
      AND status IN ('held', 'expired')
      AND expires_at <= %(now)s
      -- Or a sale with no end would bar them for life.
      AND expires_at > %(now)s - interval '1 day'
      AND payment_status = 'unpaid'
);
