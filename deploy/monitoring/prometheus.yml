# A sample. Put your nodes' addresses here, and MONITOR_TOKEN in the file monitor-token. See docs/monitoring.md.
global:
  scrape_interval: 5s # A sale can be over in a minute.
  scrape_timeout: 4s # A node waits 2 s at most for a server that is down.
  evaluation_interval: 5s

rule_files:
  - alerts.yml

# Each node by its own address. The alerts and the dashboard rely on the job names.
scrape_configs:
  - job_name: doorbuster-web
    authorization:
      credentials_file: monitor-token
    static_configs:
      - targets: ["127.0.0.1:8001", "127.0.0.1:8002"]

  - job_name: doorbuster-live
    authorization:
      credentials_file: monitor-token
    static_configs:
      - targets: ["127.0.0.1:8011", "127.0.0.1:8012"]

  - job_name: doorbuster-worker
    authorization:
      credentials_file: monitor-token
    static_configs:
      - targets: ["127.0.0.1:8021", "127.0.0.1:8022"]
