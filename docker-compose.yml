# The whole shop with a demo sale: `docker compose up`, then http://localhost:8000. See docs/compose.md.

x-settings: &settings
  # The demo's own servers. These win over yours, so that the demo touches no other data.
  DEMO_MODE: "on"
  DATABASE_URL: postgres://shop:demo-password@postgres:5432/shop?sslmode=disable
  REDIS_STATE_URL: redis://redis:6379/0
  REDIS_CACHE_URL: redis://redis:6379/1
  REDIS_BROKER_URL: redis://redis:6379/2
  REDIS_LOCK_URL: ""
  REDIS_URL: ""
  S3_ENDPOINT_URL: http://s3:8333
  S3_BUCKET: media
  S3_ACCESS_KEY: demo-access-key
  S3_SECRET_KEY: demo-secret-key
  MEDIA_URL: /media/
  EMAIL_URL: smtp://mail:1025
  DEMO_GATEWAY_URL: http://gateway:8026 # shop-only
  DEMO_GATEWAY_PUBLIC_URL: http://localhost:${GATEWAY_PORT:-8026} # shop-only
  no_proxy: localhost,127.0.0.1,nginx,s3,gateway # Docker hands its client's proxy to every container.
  SITE_URL: ${SITE_URL:-http://localhost:${PORT:-8000}}
  # All of .env reaches the containers. These can also come from the shell, which wins.
  ALLOWED_HOSTS:
  DATABASE_POOL_SIZE:
  DEBUG:
  DRAIN_SECONDS:
  EMAIL_FROM:
  HSTS_SECONDS:
  HSTS_SUBDOMAINS:
  JOB_LEASE:
  JOB_PULSE:
  JOB_RETENTION_DAYS:
  JOB_TIME_LIMIT:
  LIVE_CONCURRENCY:
  LIVE_MAX_SOCKETS:
  LOCK_LEASE:
  LOCK_MAX_HOLD:
  LOCK_RENEW_EVERY:
  LOCK_REPLICAS:
  LOCK_WAIT:
  LOG_FORMAT:
  LOG_LEVEL:
  MONITOR_TOKEN:
  OUTBOX_ATTEMPTS:
  OVERLOAD_WAIT:
  RATE_LIMITS:
  RATE_LIMIT_ACCOUNT:
  RATE_LIMIT_CODE:
  RATE_LIMIT_CODE_ENTRY:
  RATE_LIMIT_MAILED_LINK:
  RATE_LIMIT_RESET:
  RATE_LIMIT_SECOND_FACTOR:
  RATE_LIMIT_SIGN_IN:
  RATE_LIMIT_SIGN_UP:
  REDIS_POOL_SIZE:
  REDIS_TIMEOUT:
  S3_REGION:
  SECRET_KEY:
  SENTRY_DSN:
  SHOP_NAME:
  TIME_ZONE:
  TRUSTED_PROXIES:
  WEB_CONCURRENCY:
  WEB_THREADS:
  WORKER_CONCURRENCY:
  WORKER_METRICS_ADDRESS:
  # shop-only: begin
  CHECKOUT_LOCK_LEASE:
  CHECKOUT_STRATEGY:
  CURRENCY:
  DEMO_GATEWAY_SECRET:
  PAYMENT_PAGE_URL:
  PAYMENT_GATEWAY:
  QUEUE_ASKS_PER_SECOND:
  QUEUE_CHALLENGE:
  RATE_LIMIT_JOIN:
  RATE_LIMIT_ACCESS:
  RATE_LIMIT_DISCOUNT:
  RATE_LIMIT_ORDER:
  SHOP_BANNER_COLOUR:
  SHOP_COLOUR:
  SHOP_LOGO:
  STAGING_KEY:
  STAGING_MAIL_TO:
  STAGING_MODE:
  STRIPE_API_URL:
  STRIPE_SECRET_KEY:
  STRIPE_WEBHOOK_SECRET:
  # shop-only: end

# No `image:`. Each service gets a tag of its own on the same layers, so builds do not race and nothing is pulled.
x-shop: &shop
  build: .
  env_file:
    - path: .env
      required: false
  environment: *settings
  init: true
  restart: unless-stopped
  stop_grace_period: 40s # Longer than the drain, and then the 30 s that Gunicorn gives a request.
  depends_on:
    prepare: {condition: service_completed_successfully}

x-server: &server
  restart: unless-stopped
  attach: false # Their output would bury the shop's address. `docker compose logs` has it.
  logging:
    driver: json-file
    options: {max-size: 20m}

# Checks name 127.0.0.1, since `localhost` may mean IPv6.
x-patient: &patient
  interval: 3s
  timeout: 5s
  retries: 40

services:
  nginx:
    <<: *server
    image: nginx:1.31.4-alpine
    # The image's own entrypoint only prepares its sample site. The link is for deploy/compose/release.py to move.
    entrypoint: [sh, -ec]
    command: ['ln -sf /etc/doorbuster/compose-nodes.conf /tmp/nodes.conf; exec nginx -c "$$CONFIGURATION"']
    environment:
      CONFIGURATION: /etc/doorbuster/compose.conf
    volumes:
      - ./deploy/nginx:/etc/doorbuster:ro,z
    ports:
      - 127.0.0.1:${PORT:-8000}:80
    stop_signal: SIGQUIT
    stop_grace_period: 35s
    healthcheck:
      <<: *patient
      test: [CMD, wget, -qO-, -Y, "off", "http://127.0.0.1/nginx-health"]
    depends_on:
      web: {condition: service_healthy}

  web:
    <<: *shop
    command: [gunicorn, "--config=python:config.gunicorn", "--bind=0.0.0.0:8000"]
    deploy:
      replicas: 2
    healthcheck:
      <<: *patient
      test: [CMD, python, -S, deploy/compose/probe.py, "8000", /readyz]

  # NGINX finds these by DNS and does not depend on them: stopped first, it would wait for their open sockets.
  live:
    <<: *shop
    command: [gunicorn, "--config=python:config.gunicorn_live", "--bind=0.0.0.0:8000"]
    deploy:
      replicas: 2
    healthcheck:
      <<: *patient
      test: [CMD, python, -S, deploy/compose/probe.py, "8000", /readyz]

  worker:
    <<: *shop
    healthcheck: &alive
      <<: *patient
      test: [CMD, python, -m, shop.infra.jobs.alive]
      interval: 10s
      retries: 12
    command: [celery, --app=config.celery, --quiet, worker, --queues=pulse]

  # Celery tasks of your own, which here cannot keep jobs and mail waiting.
  tasks:
    <<: *shop
    healthcheck: *alive
    command: [celery, --app=config.celery, --quiet, worker, --exclude-queues=pulse]

  beat:
    <<: *shop
    healthcheck: *alive
    command: [celery, --app=config.celery, --quiet, beat]
    deploy:
      replicas: 2

  # Migrates and seeds, once, before any node starts.
  prepare:
    <<: *shop
    command: [python, manage.py, prepare]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
      s3: {condition: service_healthy}
      mail: {condition: service_healthy}

  # shop-only: begin
  # The demo's payment provider. Like a real one, it is not told where the shop's servers are.
  gateway:
    build: .
    command: [gunicorn, "--config=python:shop.payments.demo_provider.gunicorn", "--bind=0.0.0.0:8026"]
    environment:
      DEMO_MODE: "on"
      DEMO_GATEWAY_DATA: /home/shop
      DEMO_GATEWAY_WEBHOOK_URL: http://nginx/webhooks/demo
      DEMO_GATEWAY_SECRET:
      DEMO_GATEWAY_DELAY:
      DEMO_GATEWAY_WEBHOOK_DELAY:
      no_proxy: nginx
    volumes:
      - gateway:/home/shop # A new volume takes its owner from the image's folder.
    ports:
      - 127.0.0.1:${GATEWAY_PORT:-8026}:8026
    init: true
    restart: unless-stopped
    healthcheck:
      <<: *patient
      test: [CMD, python, -S, deploy/compose/probe.py, "8026", /healthz]

  locust:
    <<: *shop
    profiles: [load]
    build:
      context: .
      target: load
    command: [locust, --locustfile=loadtests/locustfile.py, "--host=http://nginx", --web-host=0.0.0.0]
    restart: "no"
    ports:
      - 127.0.0.1:${LOCUST_PORT:-8089}:8089
    ulimits:
      nofile: 16384
    healthcheck:
      <<: *patient
      test: [CMD, python, -S, deploy/compose/probe.py, "8089", /]
    depends_on:
      nginx: {condition: service_healthy}
      gateway: {condition: service_healthy}
  # shop-only: end

  postgres:
    <<: *server
    image: postgres:18.6-alpine
    command:
      - postgres
      - --shared_buffers=256MB
      - --max_connections=300
      # Or its log would quote the rows and statements that fail, addresses and all.
      - --log_error_verbosity=terse
      - --log_min_error_statement=panic
    environment:
      POSTGRES_USER: shop
      POSTGRES_PASSWORD: demo-password
      POSTGRES_INITDB_ARGS: --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256m
    stop_signal: SIGINT
    stop_grace_period: 30s
    healthcheck:
      <<: *patient
      # Over TCP: the server that sets up a new database listens on a socket only, and then stops.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=shop]

  redis:
    <<: *server
    image: redis:8.8.2-alpine
    command: [redis-server, --appendonly, "yes", --save, "", --maxmemory-policy, noeviction, --protected-mode, "no"]
    volumes:
      - redis:/data
    healthcheck:
      <<: *patient
      test: [CMD, redis-cli, -e, ping]

  s3:
    <<: *server
    image: chrislusf/seaweedfs:4.18
    # The image's own entrypoint changes to a user who may not be able to read a file of the clone.
    entrypoint: [weed, -logtostderr=true]
    command:
      - server
      - -dir=/data
      # The filer serves any object to anyone, so only S3 is reachable from outside this container.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.config=/etc/doorbuster/s3.json
      - -s3.port.iceberg=0
      - -master.telemetry=false
      - -master.peers=none
      - -master.resumeState=false
      - -master.volumeSizeLimitMB=128
      - -volume.max=0
      - -volume.preStopSeconds=0
    volumes:
      - s3:/data
      - ./deploy/seaweedfs:/etc/doorbuster:ro,z
    stop_grace_period: 2s # Its orderly stop can take 30 s, and its files survive being killed.
    healthcheck:
      <<: *patient
      test: [CMD, wget, -qO-, -Y, "off", "http://127.0.0.1:8333/healthz"]

  mail:
    <<: *server
    image: axllent/mailpit:v1.30.1
    command: [--database=/data/mail.db, --disable-version-check, --smtp-disable-rdns]
    volumes:
      - mail:/data
    ports:
      - 127.0.0.1:${MAIL_PORT:-8025}:8025
    healthcheck:
      <<: *patient
      test: [CMD, wget, -qO-, -Y, "off", "http://127.0.0.1:8025/readyz"]

volumes:
  postgres:
  redis:
  s3:
  mail:
  gateway: # shop-only
