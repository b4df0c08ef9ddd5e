-- All that the checker needs of the database, at one moment. Times are seconds since 1970.
SELECT json_build_object(
    'orders', ARRAY(
        SELECT json_build_object(
            'id', o.id, 'sale', split_part(sale.name, ' ', 1), 'who', customer.email, 'key', o.idempotency_key,
            'status', o.status, 'total', o.total, 'refunded', o.refunded, 'code', o.discount_code,
            'was_paid', o.paid_at IS NOT NULL, 'country', address.country, 'adjustments', o.stored_adjustments,
            'created', extract(epoch FROM o.created_at), 'expires', extract(epoch FROM o.expires_at),
            'units', (SELECT json_object_agg(sku, quantity) FROM orders_orderline WHERE order_id = o.id)
        )
        FROM orders_order o
        JOIN sales_sale sale ON sale.id = o.sale_id
        JOIN accounts_user customer ON customer.id = o.customer_id
        LEFT JOIN orders_address address ON address.order_id = o.id
    ),
    'stock', ARRAY(
        SELECT json_build_object('sale', split_part(sale.name, ' ', 1), 'sku', sku, 'available', available, 'held', held, 'sold', sold)
        FROM inventory_stock
        JOIN sales_offer offer ON offer.id = offer_id
        JOIN sales_sale sale ON sale.id = offer.sale_id
        JOIN catalog_variant variant ON variant.id = offer.variant_id
    ),
    'entries', ARRAY(
        SELECT json_build_object(
            'sale', split_part(sale.name, ' ', 1), 'sku', sku, 'who', customer.email, 'state', entry.state,
            'order', entry.order_id, 'ticket', entry.ticket
        )
        FROM entries_entry entry
        JOIN sales_sale sale ON sale.id = entry.sale_id
        JOIN accounts_user customer ON customer.id = entry.customer_id
        JOIN sales_offer offer ON offer.id = entry.offer_id
        JOIN catalog_variant variant ON variant.id = offer.variant_id
    )
)
