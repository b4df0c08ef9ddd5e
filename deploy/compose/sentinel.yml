# Redis as a primary, a replica and three Sentinels. See docs/servers.md.
#
#   docker compose -f docker-compose.yml -f deploy/compose/sentinel.yml up
#
# The two servers have fixed addresses. Docker forgets a stopped container's name, and a Sentinel that is
# stuck looking it up does not fail over. If the range is taken, set REDIS_NET before the first start.

x-on-sentinel: &on-sentinel
  environment:
    REDIS_STATE_URL: redis+sentinel://sentinel-1,sentinel-2,sentinel-3/doorbuster/0
    REDIS_CACHE_URL: redis+sentinel://sentinel-1,sentinel-2,sentinel-3/doorbuster/1
    REDIS_BROKER_URL: redis+sentinel://sentinel-1,sentinel-2,sentinel-3/doorbuster/2

x-redis: &redis
  image: redis:8.8.2-alpine
  user: redis
  # Each process notes a failover in its own file, so the file is written only once.
  entrypoint:
    - sh
    - -c
    - '[ -e role.conf ] || echo "$$FIRST_ROLE" > role.conf; exec redis-server role.conf "$$@"'
    - sh
  working_dir: /data
  command: [--appendonly, "yes", --save, "", --maxmemory-policy, noeviction, --protected-mode, "no",
            --repl-diskless-sync-delay, "0"]
  restart: unless-stopped
  attach: false
  healthcheck: &healthy
    test: [CMD, redis-cli, -e, ping]
    interval: 3s
    timeout: 5s
    retries: 40

x-sentinel: &sentinel
  <<: *redis
  command: [--sentinel, --port, "26379", --protected-mode, "no"]
  environment:
    FIRST_ROLE: |
      sentinel monitor doorbuster ${REDIS_NET:-172.29.77}.2 6379 2
      sentinel known-replica doorbuster ${REDIS_NET:-172.29.77}.3 6379
      sentinel down-after-milliseconds doorbuster 2000
      sentinel failover-timeout doorbuster 3000
  healthcheck:
    <<: *healthy
    test: [CMD, redis-cli, -e, -p, "26379", sentinel, ckquorum, doorbuster]
  depends_on:
    redis: {condition: service_healthy}
    redis-replica: {condition: service_healthy}

services:
  web: *on-sentinel
  live: *on-sentinel
  worker: *on-sentinel
  tasks: *on-sentinel
  beat: *on-sentinel
  locust: *on-sentinel # shop-only
  prepare:
    <<: *on-sentinel
    depends_on:
      sentinel-1: {condition: service_healthy}
      sentinel-2: {condition: service_healthy}
      sentinel-3: {condition: service_healthy}

  redis:
    <<: *redis
    volumes: [redis-primary:/data]
    networks:
      default: {ipv4_address: "${REDIS_NET:-172.29.77}.2"}

  redis-replica:
    <<: *redis
    environment:
      FIRST_ROLE: replicaof ${REDIS_NET:-172.29.77}.2 6379
    volumes: [redis-replica:/data]
    networks:
      default: {ipv4_address: "${REDIS_NET:-172.29.77}.3"}

  sentinel-1: {<<: *sentinel, volumes: [sentinel-1:/data]}
  sentinel-2: {<<: *sentinel, volumes: [sentinel-2:/data]}
  sentinel-3: {<<: *sentinel, volumes: [sentinel-3:/data]}

networks:
  default:
    ipam:
      config:
        - subnet: ${REDIS_NET:-172.29.77}.0/24
          ip_range: ${REDIS_NET:-172.29.77}.128/25 # For all the other containers.
          gateway: ${REDIS_NET:-172.29.77}.1

volumes:
  redis-primary:
  redis-replica:
  sentinel-1:
  sentinel-2:
  sentinel-3:
