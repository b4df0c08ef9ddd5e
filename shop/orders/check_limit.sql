-- Refuse if the customer now has too many of any of these products. Their row must be locked, or two
-- orders could each miss the other.
CREATE OR REPLACE FUNCTION check_limit(
    customer bigint, sale bigint, products bigint[], most bigint, moment timestamptz
) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM refuse(CASE WHEN bool_or(o.status = 'held' AND o.expires_at <= moment)
                        THEN 'own_hold_lapsed' ELSE 'limit_reached' END)
    FROM orders_order o
    JOIN orders_orderline line ON line.order_id = o.id
    WHERE o.customer_id = customer
      -- "+ 0" rules out the index by sale, which the planner takes for empty when a sale has just opened.
      AND o.sale_id + 0 = sale
      AND o.status IN ('held', 'paid', 'fulfilled')
      AND line.product_id = ANY(products)
    GROUP BY line.product_id
    HAVING sum(line.quantity) > most;
END
$$;
