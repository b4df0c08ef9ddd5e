-- Orders `first` to `last` of a rush that peaked early and has lasted 20 minutes, each by a customer of its own.
WITH buyers AS (
    INSERT INTO accounts_user (email, password, is_active, is_staff, is_superuser, date_joined)
    SELECT 'buyer' || n || '@example.com', '!', true, false, false, now() FROM generate_series(%(first)s::int, %(last)s::int) AS n
    RETURNING id, substring(email FROM '\d+') AS n,
              -- The first 60 are refunded: a full page at either size, and hard to find among many.
              CASE WHEN substring(email FROM '\d+')::int <= 60 THEN 0 ELSE random() END AS luck,
              now() - interval '20 min' * (1 - random() * (1 - sqrt(random()))) AS placed
), offer AS (
    SELECT offer.*, sku, product_id
    FROM sales_offer AS offer JOIN catalog_variant AS variant ON variant.id = variant_id
    WHERE sku = %(sku)s
), planned AS (
    SELECT gen_random_uuid() AS order_id, *,
           CASE WHEN luck = 0 THEN 'refunded' WHEN luck < 0.70 THEN 'paid' WHEN luck < 0.75 THEN 'fulfilled'
                WHEN luck < 0.85 THEN 'held' ELSE 'expired' END AS status
    FROM buyers
), orders AS (
    INSERT INTO orders_order (id, customer_id, sale_id, idempotency_key, status, payment_status, currency, shipping_fee,
                              total, restocked, created_at, expires_at, paid_at)
    SELECT order_id, planned.id, sale_id, gen_random_uuid(), status,
           CASE WHEN luck = 0 THEN 'refunded' WHEN luck < 0.75 THEN 'paid' ELSE 'unpaid' END,
           'USD', 0, price, false, placed, now() + interval '1 day', CASE WHEN luck < 0.75 THEN placed END
    FROM planned, offer ORDER BY placed
), lines AS (
    INSERT INTO orders_orderline (order_id, offer_id, product_id, sku, name, price, quantity)
    SELECT order_id, offer.id, product_id, sku, 'Demo product', price, 1 FROM planned, offer
), addresses AS (
    INSERT INTO orders_address (order_id, name, line1, line2, city, postal_code, country)
    SELECT order_id, 'Demo Name' || n || 'x', n || ' High Street', '', 'Hanoi', '100000', 'VN' FROM planned WHERE luck < 0.75
), taken AS (
    SELECT count(*) FILTER (WHERE status = 'held') AS held, count(*) FILTER (WHERE luck < 0.75) AS sold FROM planned
)
UPDATE inventory_stock AS stock
SET available = available - taken.held - taken.sold, held = stock.held + taken.held, sold = stock.sold + taken.sold,
    version = version + 1
FROM taken, offer WHERE offer_id = offer.id;
