-- End a run and add the job's next one, together. Gives no row to a worker that has lost its claim.
WITH finished AS (
    UPDATE jobs_jobrun
    SET state = %(state)s, error = %(error)s, finished_at = statement_timestamp()
    WHERE id = %(id)s AND state = 'running' AND attempts = %(attempts)s
    RETURNING job
)
INSERT INTO jobs_jobrun (job, schedule, scheduled_for, due_at, state, attempts, worker, error)
SELECT job, %(schedule)s, %(next_time)s, %(next_time)s, 'waiting', 0, '', '' FROM finished
RETURNING *, statement_timestamp() AS now
