# A real shop on one host: TLS, secrets from .env, and none of the demo's parts. See docs/compose.md.
#
#   docker compose -f docker-compose.yml -f deploy/compose/production.yml up --detach --wait

# Not the demo's name, so that a forgotten `-f` cannot start the demo on these volumes.
name: doorbuster-production

x-production: &production
  env_file: !override .env
  environment: !override
    DEMO_MODE: "off"
    DATABASE_URL: postgres://shop:${POSTGRES_PASSWORD:?must be set in .env}@postgres:5432/shop?sslmode=disable
    REDIS_STATE_URL: redis://redis:6379/0
    REDIS_CACHE_URL: redis://redis:6379/1
    REDIS_BROKER_URL: redis://redis:6379/2
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

services:
  nginx:
    environment:
      CONFIGURATION: /etc/doorbuster/compose-production.conf
    volumes:
      - /etc/letsencrypt:/etc/letsencrypt:ro
      - /var/www/html:/var/www/html:ro
    # IPv4 only: Docker would pass IPv6 through a proxy, and those shoppers would all have its address.
    ports: !override
      - 0.0.0.0:80:80
      - 0.0.0.0:443:443

  web: *production
  live: *production
  worker: *production
  tasks: *production
  beat: *production
  prepare:
    <<: *production
    depends_on: !override
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  postgres:
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?must be set in .env}

  gateway: !reset null # shop-only
  locust: !reset null # shop-only
  mail: !reset null
  s3: !reset null

volumes:
  gateway: !reset null # shop-only
  mail: !reset null
  s3: !reset null
