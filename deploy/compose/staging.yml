# After production.yml, on a staging host: the demo gateway, with no published port. See docs/staging.md.

services:
  staging-gateway:
    build: .
    command: [gunicorn, "--config=python:config.gunicorn_gateway", "--bind=0.0.0.0:8026"]
    env_file:
      - path: .env
        required: false
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    healthcheck:
      test: [CMD, python, -S, deploy/compose/probe.py, "8026", /healthz]
      interval: 3s
