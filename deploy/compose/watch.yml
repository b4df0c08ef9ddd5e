# Reload when a file is saved, and show debug pages:
#   docker compose -f docker-compose.yml -f deploy/compose/watch.yml up --build

x-mounted: &mounted
  volumes:
    - .:/app:ro,z
  environment: &no-env-file
    ENV_FILE: /dev/null # Compose has read .env already, and the shop's user may not be able to.

x-watched: &watched
  <<: *mounted
  build:
    context: .
    target: watch
  environment:
    <<: *no-env-file
    DEBUG: "on"
    DRAIN_SECONDS: "0"
    LOG_FORMAT: plain
    WEB_CONCURRENCY: "1"

services:
  web: *watched
  live: *watched
  worker: *watched
  tasks: *watched
  beat: *watched
  prepare: *mounted
