-- With too few units, CHECK (available >= 0) fails, and the order is undone with it.
UPDATE inventory_stock
SET available = available - %(units)s, held = held + %(units)s, version = version + 1
WHERE offer_id = %(offer)s
RETURNING offer_id, available, held, sold, version;
