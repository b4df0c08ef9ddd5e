# Every web node reports the figures of the whole shop, so those are taken with max, not sum.
groups:
  - name: doorbuster-shoppers
    rules:
      - alert: ShopDown
        expr: absent(up{job="doorbuster-web"} == 1)
        for: 30s
        labels: {severity: page}
        annotations:
          summary: No web node answers Prometheus.

      - alert: ManyErrors
        expr: |
          sum(rate(doorbuster_requests_total{status=~"5.."}[1m])) / sum(rate(doorbuster_requests_total[1m])) > 0.05
          and sum(increase(doorbuster_requests_total{status=~"5.."}[1m])) > 5
        for: 30s
        labels: {severity: page}
        annotations:
          summary: More than 5% of requests get a 5xx.

      - alert: Overloaded
        # NGINX sheds unseen, so also when a node has a long line in a lane.
        expr: sum(rate(doorbuster_requests_shed_total[1m])) > 1 or max(rate(doorbuster_lane_wait_seconds_total[1m])) > 50
        for: 30s
        labels: {severity: page}
        annotations:
          summary: Web nodes refuse requests for lack of room. Add nodes, or slow the waiting room.

      - alert: CheckoutFailing
        expr: |
          sum(rate(doorbuster_checkouts_total{outcome=~"busy|unavailable|server_error"}[1m]))
          / sum(rate(doorbuster_checkouts_total{outcome=~"busy|unavailable|server_error|placed"}[1m])) > 0.05
        for: 30s
        labels: {severity: page}
        annotations:
          summary: More than 5% of the buyers who were not refused could not order.

      - alert: CheckoutSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(doorbuster_checkout_write_seconds_bucket[1m]))) > 1
        for: 1m
        labels: {severity: warn}
        annotations:
          summary: One order in a hundred takes over a second to write. Look at the waits for locks and connections.

      - alert: SocketsNearlyFull
        expr: sum(doorbuster_sockets) / sum(doorbuster_sockets_limit) > 0.8
        for: 1m
        labels: {severity: warn}
        annotations:
          summary: Live nodes are over 80% full. Add one, or raise LIVE_MAX_SOCKETS.

  - name: doorbuster-servers
    rules:
      - alert: NodeDown
        expr: up{job=~"doorbuster-(web|live|worker)"} == 0
        for: 1m
        labels: {severity: warn}
        annotations:
          summary: A node or a Celery worker does not answer Prometheus.

      - alert: ServerUnreachable
        expr: max by (reading) (doorbuster_reading_ok{reading=~"database|state|broker"}) == 0
        for: 30s
        labels: {severity: page}
        annotations:
          summary: No web node can read PostgreSQL, the state Redis or the broker. The label says which.

      - alert: DatabasePoolExhausted
        expr: sum by (instance) (increase(doorbuster_database_pool_failures_total[1m])) > 0
        for: 30s
        labels: {severity: warn}
        annotations:
          summary: Requests wait in vain for a PostgreSQL connection.

      - alert: RedisNearlyFull
        expr: max(doorbuster_redis_memory_bytes) / max(doorbuster_redis_memory_limit_bytes > 0) > 0.85
        for: 1m
        labels: {severity: page}
        annotations:
          summary: The state Redis is over 85% full. It never evicts, so sign-ins and orders will fail.

      - alert: LocksLost
        expr: sum(increase(doorbuster_lock_losses_total[5m])) > 0
        labels: {severity: warn}
        annotations:
          summary: A holder lost its Redis lock. A node froze, or Redis failed over. Stock is safe behind the fence.

      - alert: LockWaitsRunOut
        expr: sum(rate(doorbuster_lock_wait_seconds_count{outcome!="granted"}[1m])) > 1
        for: 30s
        labels: {severity: warn}
        annotations:
          summary: More than one wait for a Redis lock fails each second.

  - name: doorbuster-jobs
    rules:
      - alert: JobsStalled
        expr: count(max by (name) (doorbuster_job_stalled) == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No worker takes the jobs that are due, so mail and refunds wait. Look at workers, beats and broker.

      - alert: JobFailing
        expr: max by (name) (doorbuster_job_failing) == 1
        for: 1m
        labels: {severity: warn}
        annotations:
          summary: A job fails again and again. The admin has its error.

      - alert: CeleryBacklog
        expr: max by (queue) (doorbuster_celery_queue_length) > 1000
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: Over 1,000 tasks wait for a worker.

      - alert: OutboxBehind
        expr: max(doorbuster_outbox_oldest_seconds) > 300
        for: 1m
        labels: {severity: warn}
        annotations:
          summary: A mail or a refund has waited for over five minutes.

      - alert: MessagesParked
        # One alert for each handler, so that parked mail hides no parked refund.
        expr: max by (handler) (doorbuster_outbox_parked) > 0
        labels: {severity: warn}
        annotations:
          summary: A message was given up. The label says of which kind. Mend the cause, then retry it in the admin.

      - alert: MailRefused
        expr: max(doorbuster_outbox_refused) > 10
        labels: {severity: warn}
        annotations:
          summary: The mail server has refused over 10 mails in an hour. The admin has its reasons, and can retry them.

  # For `manage.py backup`, run every hour. Remove the group if your providers take the backups.
  - name: doorbuster-backups
    rules:
      - alert: BackupOld
        expr: min by (part) (doorbuster_backup_age_seconds) > 3 * 3600 < +Inf
        labels: {severity: warn}
        annotations:
          summary: The last backup is over three hours old.

      - alert: NoBackup
        expr: min(doorbuster_backup_age_seconds{part="database"}) == +Inf
        for: 3h
        labels: {severity: warn}
        annotations:
          summary: The database has never been backed up.
