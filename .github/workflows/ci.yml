name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # .ci/run takes its browser and tools from Debian, and makes namespaces to rehearse the containers in.
    container:
      image: debian:bookworm
      options: --init --privileged --shm-size=1g
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git python3-venv
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  compose:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: docker compose up --build --detach --wait
      - name: See the sale's page
        run: curl --fail --silent --show-error --output /dev/null http://localhost:8000/sales/midnight/
      - name: Send 600 buyers for 200 units, and audit the sale
        run: >-
          docker compose run --build --rm locust
          locust --locustfile=loadtests/locustfile.py --host=http://nginx --headless --only-summary
          --scenario=checkout --stock=200 --buyers=600 --users=32
      - name: Start it in watch mode too
        run: docker compose -f docker-compose.yml -f deploy/compose/watch.yml up --build --detach --wait
      - if: failure()
        run: docker compose logs --tail=100
