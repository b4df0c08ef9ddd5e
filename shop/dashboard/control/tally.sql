SELECT date_bin(make_interval(secs => %(seconds)s), created_at, %(start)s),
       currency,
       count(*),
       count(*) FILTER (WHERE status IN ('paid', 'fulfilled')),
       coalesce(sum(greatest(total - refunded - charged_back, 0))
                FILTER (WHERE status IN ('paid', 'fulfilled') AND NOT is_test), 0)
FROM orders_order
WHERE sale_id = %(sale)s
GROUP BY 1, 2;
