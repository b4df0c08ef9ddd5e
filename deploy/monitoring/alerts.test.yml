# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 10s

tests:
  - name: A sell-out in a healthy shop, with one stray error and one node that cannot reach the broker
    interval: 10s
    input_series:
      - {series: 'up{job="doorbuster-web", instance="a"}', values: 1x60}
      - {series: 'up{job="doorbuster-live", instance="b"}', values: 1x58 0 0}
      - {series: 'doorbuster_requests_total{status="409"}', values: 0+9000x60}
      - {series: 'doorbuster_requests_total{status="503"}', values: 0+10x60}
      - {series: 'doorbuster_requests_shed_total', values: 0x55 9x5}
      - {series: 'doorbuster_checkouts_total{outcome="placed"}', values: 0+100x60}
      - {series: 'doorbuster_checkouts_total{outcome="sold_out"}', values: 0+9000x60}
      - {series: 'doorbuster_checkouts_total{outcome="busy"}', values: 0+1x60}
      - {series: 'doorbuster_checkout_write_seconds_bucket{le="0.1"}', values: 0+100x60}
      - {series: 'doorbuster_checkout_write_seconds_bucket{le="+Inf"}', values: 0+100x60}
      - {series: 'doorbuster_sockets', values: 7000x60}
      - {series: 'doorbuster_sockets_limit', values: 10000x60}
      - {series: 'doorbuster_reading_ok{reading="broker", instance="a"}', values: 0x60}
      - {series: 'doorbuster_reading_ok{reading="broker", instance="b"}', values: 1x60}
      - {series: 'doorbuster_database_pool_failures_total', values: 3x60}
      - {series: 'doorbuster_redis_memory_bytes', values: 900x60}
      - {series: 'doorbuster_redis_memory_limit_bytes', values: 0x60}
      - {series: 'doorbuster_lock_losses_total', values: 2x30 0x30} # The node was restarted.
      - {series: 'doorbuster_lock_wait_seconds_count{outcome="granted"}', values: 0+100x60}
      - {series: 'doorbuster_job_stalled{name="lapse_holds"}', values: 0x60}
      - {series: 'doorbuster_job_failing{name="lapse_holds"}', values: 0x60}
      - {series: 'doorbuster_celery_queue_length{queue="celery", instance="a"}', values: 600x60}
      - {series: 'doorbuster_celery_queue_length{queue="celery", instance="b"}', values: 600x60}
      - {series: 'doorbuster_outbox_oldest_seconds', values: 20x60}
      - {series: 'doorbuster_outbox_parked{handler="send_mail"}', values: 0x60}
      - {series: 'doorbuster_outbox_refused', values: 2x60}
      - {series: 'doorbuster_backup_age_seconds{part="database"}', values: 3000+10x60}
      - {series: 'doorbuster_backup_age_seconds{part="media"}', values: +Inf+0x60}
    promql_expr_test:
      - &firing
        expr: count by (alertname) (last_over_time(ALERTS{alertstate="firing"}[10m]))
        eval_time: 10m
        exp_samples: []

  - name: The bad night
    interval: 10s
    input_series:
      - {series: 'up{job="doorbuster-web", instance="a"}', values: 1x60}
      - {series: 'up{job="doorbuster-live", instance="b"}', values: 0x60}
      - {series: 'doorbuster_requests_total{status="409"}', values: 0+900x60}
      - {series: 'doorbuster_requests_total{status="503"}', values: 0+100x60}
      - {series: 'doorbuster_requests_shed_total', values: 0+50x60}
      - {series: 'doorbuster_checkouts_total{outcome="placed"}', values: 0+100x60}
      - {series: 'doorbuster_checkouts_total{outcome="sold_out"}', values: 0+9000x60}
      - {series: 'doorbuster_checkouts_total{outcome="busy"}', values: 0+10x60}
      - {series: 'doorbuster_checkout_write_seconds_bucket{le="1.0"}', values: 0+90x60}
      - {series: 'doorbuster_checkout_write_seconds_bucket{le="2.5"}', values: 0+100x60}
      - {series: 'doorbuster_checkout_write_seconds_bucket{le="+Inf"}', values: 0+100x60}
      - {series: 'doorbuster_sockets', values: 9000x60}
      - {series: 'doorbuster_sockets_limit', values: 10000x60}
      - {series: 'doorbuster_reading_ok{reading="broker"}', values: 0x60}
      - {series: 'doorbuster_database_pool_failures_total', values: 0+1x60}
      - {series: 'doorbuster_redis_memory_bytes', values: 900x60}
      - {series: 'doorbuster_redis_memory_limit_bytes', values: 1000x60}
      - {series: 'doorbuster_lock_losses_total', values: 0x30 1x30}
      - {series: 'doorbuster_lock_wait_seconds_count{outcome="timeout"}', values: 0+20x60}
      - {series: 'doorbuster_job_stalled{name="lapse_holds"}', values: 1x60}
      - {series: 'doorbuster_job_failing{name="relay_outbox"}', values: 1x60}
      - {series: 'doorbuster_celery_queue_length{queue="celery"}', values: 1200x60}
      - {series: 'doorbuster_outbox_oldest_seconds', values: 0+10x60}
      - {series: 'doorbuster_outbox_parked{handler="send_mail"}', values: 1x60}
      - {series: 'doorbuster_outbox_parked{handler="make_refund"}', values: 0x30 1x30}
      - {series: 'doorbuster_outbox_refused', values: 0+1x60}
      - {series: 'doorbuster_backup_age_seconds{part="database"}', values: 10500+10x60}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="ManyErrors"}', value: 1}
          - {labels: '{alertname="Overloaded"}', value: 1}
          - {labels: '{alertname="CheckoutFailing"}', value: 1}
          - {labels: '{alertname="CheckoutSlow"}', value: 1}
          - {labels: '{alertname="SocketsNearlyFull"}', value: 1}
          - {labels: '{alertname="NodeDown"}', value: 1}
          - {labels: '{alertname="ServerUnreachable"}', value: 1}
          - {labels: '{alertname="DatabasePoolExhausted"}', value: 1}
          - {labels: '{alertname="RedisNearlyFull"}', value: 1}
          - {labels: '{alertname="LocksLost"}', value: 1}
          - {labels: '{alertname="LockWaitsRunOut"}', value: 1}
          - {labels: '{alertname="JobsStalled"}', value: 1}
          - {labels: '{alertname="JobFailing"}', value: 1}
          - {labels: '{alertname="CeleryBacklog"}', value: 1}
          - {labels: '{alertname="OutboxBehind"}', value: 1}
          - {labels: '{alertname="MessagesParked"}', value: 2}
          - {labels: '{alertname="MailRefused"}', value: 1}
          - {labels: '{alertname="BackupOld"}', value: 1}

  - name: The first hours of a shop that takes no backup
    interval: 4m
    input_series:
      - {series: 'up{job="doorbuster-web", instance="a"}', values: 1x60}
      - {series: 'doorbuster_backup_age_seconds{part="database"}', values: +Inf+0x60}
    promql_expr_test:
      - *firing
      - <<: *firing
        eval_time: 190m
        exp_samples:
          - {labels: '{alertname="NoBackup"}', value: 1}

  - name: Every web node has gone, even from discovery
    interval: 10s
    input_series:
      - {series: 'up{job="doorbuster-web", instance="a"}', values: 1x10 stale}
      - {series: 'up{job="doorbuster-live", instance="b"}', values: 1x60}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="ShopDown"}', value: 1}
