# Reload when a file is saved, and show debug pages:
#   docker compose -f docker-compose.yml -f deploy/compose/watch.yml up --build

x-mounted: &mounted
  volumes:
    - ./config:/app/config:ro,z
    - ./locale:/app/locale:ro,z # shop-only
    - ./shop:/app/shop:ro,z

x-watched: &watched
  <<: *mounted
  build:
    context: .
    target: watch
  environment:
    DEBUG: "on"
    DRAIN_SECONDS: "0"
    LOG_FORMAT: plain
    WEB_CONCURRENCY: "1"

services:
  web: *watched
  live: *watched
  worker: *watched
  beat: *watched
  prepare: *mounted
