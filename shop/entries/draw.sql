-- Give each entry its place, and write the list that is published. static/entries/check_draw.py does the same sums.
-- The lots depend on the whole list, so knowing the seed early is not enough to pick a good ticket.
WITH entered AS (
    SELECT id, ticket, offer_id FROM entries_entry WHERE sale_id = %(sale)s AND state = 'entered'
), digest AS (
    SELECT encode(sha256(convert_to(string_agg(ticket || ',' || offer_id || E'\n', '' ORDER BY ticket), 'UTF8')), 'hex')
    FROM entered
), placed AS (
    SELECT id, row_number() OVER (
        PARTITION BY offer_id ORDER BY sha256(convert_to(%(seed)s || ':' || (TABLE digest) || ':' || ticket, 'UTF8'))
    ) AS place
    FROM entered
), drawn AS (
    UPDATE entries_entry entry SET state = 'waiting', place = placed.place FROM placed WHERE entry.id = placed.id
    RETURNING entry.ticket, entry.offer_id, entry.place
), published AS (
    INSERT INTO entries_drawnlist (draw_id, text)
    SELECT %(sale)s,
           E'ticket,offer,place\n'
           || coalesce(string_agg(ticket || ',' || offer_id || ',' || place || E'\n', '' ORDER BY offer_id, place), '')
    FROM drawn
)
SELECT offer_id, count(*) FROM drawn GROUP BY offer_id ORDER BY offer_id;
