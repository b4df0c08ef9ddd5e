-- A holder that was frozen past its lease wakes with a lower token than its successor's, and is refused.
WITH stock AS (
    UPDATE inventory_stock SET fence = greatest(fence, %(token)s) WHERE offer_id = %(offer)s RETURNING fence
)
SELECT refuse('stale_token') FROM stock WHERE fence > %(token)s;
