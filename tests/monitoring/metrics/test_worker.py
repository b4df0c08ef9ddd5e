import requests

from deploy.local.ports import HOST, free_port
from shop.infra.outbox import enqueue_mail
from tests.infra.jobs.cluster import cluster  # noqa: F401
from tests.support.monitoring import TOKEN, scrape
from tests.support.patience import listens, wait_until
from tests.support.processes import running


def test_a_worker_serves_what_its_processes_count_and_one_whose_port_is_taken_works_on(cluster, tmp_path):  # noqa: F811
    def worker(name):
        settings = cluster.environment | {"WORKER_METRICS_ADDRESS": f"{HOST}:{port}", "MONITOR_TOKEN": TOKEN}
        options = ["--concurrency=2", "--without-mingle", f"--hostname={name}"]
        return running(tmp_path / name, "celery", "--app=config.celery", "worker", *options, **settings)

    port = free_port()
    url = f"http://{HOST}:{port}"
    for key in "abc":
        enqueue_mail(key=key, to=["a@example.com"], subject="Hello", text="Hello")
    cluster.beat()
    with worker("first"):
        wait_until(listens(port))
        wait_until(lambda: scrape(url)("outbox_attempts_total", handler="send_mail", outcome="delivered") == 3)
        wait_until(lambda: scrape(url)("celery_tasks_total", task="jobs.pulse", outcome="success"))
        wait_until(lambda: scrape(url)("celery_task_seconds_count", task="jobs.pulse"))
        assert requests.get(f"{url}/metrics").status_code == 401

        with worker("second"):
            wait_until(lambda: " ready." in (tmp_path / "second").read_text())
            assert "worker_metrics_not_served" in (tmp_path / "second").read_text()
