-- The first few due messages of each queue. A queue is one handler's messages, urgent or not.
-- It hops through the index from one queue to the next, so the length of a backlog costs nothing.
WITH RECURSIVE queue AS (
    (SELECT handler, urgent FROM outbox_outboxmessage WHERE finished_at IS NULL ORDER BY handler, urgent LIMIT 1)
    UNION ALL
    SELECT following.* FROM queue, LATERAL (
        SELECT handler, urgent FROM outbox_outboxmessage
        WHERE finished_at IS NULL AND (handler, urgent) > (queue.handler, queue.urgent)
        ORDER BY handler, urgent LIMIT 1
    ) AS following
)
SELECT message.* FROM queue, LATERAL (
    SELECT * FROM outbox_outboxmessage
    WHERE finished_at IS NULL AND (handler, urgent) = (queue.handler, queue.urgent)
        AND due_at <= statement_timestamp() AND id <> ALL (%(taken)s::bigint[])
    ORDER BY due_at LIMIT %(each)s
) AS message
ORDER BY message.urgent DESC, message.due_at, message.id
