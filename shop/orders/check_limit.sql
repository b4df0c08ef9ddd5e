-- Refuse if the customer now has too many of any of these products. Their row must be locked, or two
-- orders could each miss the other.
SELECT refuse(CASE WHEN bool_or(o.status = 'held' AND o.expires_at <= %(now)s)
                   THEN 'own_hold_lapsed' ELSE 'limit_reached' END)
FROM orders_order o
JOIN orders_orderline line ON line.order_id = o.id
WHERE o.customer_id = %(customer)s
  -- "+ 0" rules out the index by sale, which the planner takes for empty when a sale has just opened.
  AND o.sale_id + 0 = %(sale)s
  AND o.status = ANY(%(statuses)s)
  AND line.product_id = ANY(%(products)s)
GROUP BY line.product_id
HAVING sum(line.quantity) > %(limit)s;
