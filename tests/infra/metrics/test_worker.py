import requests

from deploy.local.ports import HOST, free_port
from shop.infra.outbox import enqueue_mail
from tests.infra.jobs.cluster import cluster  # noqa: F401
from tests.support.monitoring import TOKEN, scrape
from tests.support.patience import listens, wait_until


def test_a_worker_serves_what_its_processes_count_and_one_whose_port_is_taken_works_on(cluster):  # noqa: F811
    port = free_port()
    url, settings = f"http://{HOST}:{port}", {"WORKER_METRICS_ADDRESS": f"{HOST}:{port}", "MONITOR_TOKEN": TOKEN}
    for key in "abc":
        enqueue_mail(key=key, to=["a@example.com"], subject="Hello", text="Hello")
    cluster.worker("relay_outbox", WORKER_CONCURRENCY="2", **settings)
    cluster.beat()
    wait_until(listens(port))
    wait_until(lambda: scrape(url)("outbox_attempts_total", handler="send_mail", outcome="delivered") == 3)
    wait_until(lambda: scrape(url)("celery_tasks_total", task="jobs.pulse", outcome="success"))
    wait_until(lambda: scrape(url)("celery_task_seconds_count", task="jobs.pulse"))
    assert requests.get(f"{url}/metrics").status_code == 401

    second = cluster.worker("relay_outbox", WORKER_CONCURRENCY="1", **settings)
    wait_until(lambda: "worker_metrics_not_served" in cluster.log())
    assert second.poll() is None
