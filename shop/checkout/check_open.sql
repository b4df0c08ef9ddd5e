-- The snapshot may not know yet that staff have paused or ended the sale.
SELECT refuse('not_open')
FROM sales_sale
WHERE id = %(sale)s AND (paused OR %(now)s < starts_at OR %(now)s >= ends_at);
