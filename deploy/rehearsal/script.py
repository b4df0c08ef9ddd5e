"""The rehearsal, from top to bottom."""

import json  # shop-only
import os
import time
from typing import Any

from deploy.compose.release import release

from . import files, images, visits
from .project import Project
from .releasing import RehearsedDocker, shoppers
from .steps import eventually, expect, run

STARTED = time.monotonic()


def rehearse() -> None:
    os.umask(0o022)
    run("mount", "--mkdir", "-t", "tmpfs", "-o", "mode=755", "tmpfs", images.SCRATCH)
    _announce("Reading the files")
    clone = files.awkward_clone()
    services = files.read_services(clone)
    services["platform"] = _as_on_a_platform(services["web"])
    files.lint_dockerfile(clone)
    _announce("Building the images")
    project = Project(services, _build(services))
    try:
        _act_out(project)
    except Exception:
        print(project.logs(lines=8))
        raise
    _announce("Done")


def _act_out(project: Project) -> None:
    _announce("docker compose up")
    project.up()
    _inspect(project)
    # shop-only: begin
    sale = project["web"].execute("python", "manage.py", "demo_sale", "--slug=rehearsal", "--stock=5", "--buyers=1")
    buyer = visits.Buyer(json.loads(sale))
    order = buyer.place_order_and_hear_of_it()
    buyer.pay(order)
    webhook = '"path": "/webhooks/demo", "status": 2'
    expect("the gateway's webhook gets through", eventually(lambda: webhook in project["nginx"].log))
    visits.see_a_product_image()
    visits.read_in_vietnamese()
    expect("the audit passes", project["web"].succeeds("python", "manage.py", "audit"))

    _announce("docker compose --profile load up")
    project.up("load")
    visits.start_locust()
    verdict = ["Failed requests: 0 ", "0 available, 5 held", "The audit is clean"]
    expect("Locust buys exactly the stock", eventually(lambda: all(each in project["locust"].log for each in verdict)))
    # shop-only: end

    _announce("docker compose up --scale web=3")
    _replace_web_nodes(project)

    _announce("deploy/compose/release.py")
    _release(project)

    _announce("The image's own command, as on a platform")
    project.up("platform")
    visits.see_a_platforms_page(f"http://{project.address(project['platform'])}:5000")

    _announce("docker compose down, then up")
    expect("no service has died", project.ended() == {"prepare"}, project.ended())
    killed = project.down()
    expect("all but SeaweedFS stop within their grace period", killed <= {"s3"}, killed)
    project.up()
    # shop-only: begin
    expect("the sign-in and the order are still there", buyer.status_of(order) == "paid")
    visits.see_a_product_image()
    # shop-only: end


def _as_on_a_platform(web: dict[str, Any]) -> dict[str, Any]:
    settings = {name: value for name, value in web["environment"].items() if not name.startswith("REDIS_")}
    probe = [word.replace("8000", "5000") for word in web["healthcheck"]["test"]]
    return web | {
        "command": None,
        "init": False,
        "deploy": {},
        "profiles": ["platform"],
        "environment": settings | {"PORT": "5000", "REDIS_URL": "redis://redis"},
        "healthcheck": web["healthcheck"] | {"test": probe},
    }


def _build(services: dict[str, Any]) -> dict[str, images.Image]:
    images.make_base()
    recipes = {
        name: (service["build"]["context"], service["build"].get("target", ""))
        for name, service in services.items()
        if "build" in service
    }
    built = {recipe: images.build(*recipe) for recipe in sorted(set(recipes.values()))}
    return {
        name: built[recipes[name]] if name in recipes else images.stand_in(service["image"])
        for name, service in services.items()
    }


def _inspect(project: Project) -> None:
    web = project["web"]
    expect("prepare says where the shop is", files.SHOP in project["prepare"].log)  # shop-only
    expect("nginx -t passes", project["nginx"].succeeds("sh", "-c", 'nginx -t -c "$CONFIGURATION"'))
    expect("the shop is not root", web.execute("id", "-u") != "0")
    expect("it cannot change its code", web.execute("find", "/app", "/opt/venv", "-writable") == "")
    expect(".env stays out of the image", not (web.root / "app" / ".env").exists())
    found = web.execute("printenv", "DRAIN_SECONDS", "SHOP_NAME").splitlines()
    expect("settings arrive from the shell and from .env", found == ["1", "Corner Shop"], found)
    reached = [port for port in ("8333", "8888") if web.succeeds("busybox", "nc", "s3", port, "-e", "true")]
    expect("other containers reach S3 but not its filer", reached == ["8333"], reached)


def _replace_web_nodes(project: Project) -> None:
    """With the first two gone, only a node that NGINX found by itself can answer."""
    first_two = list(project.containers["web"])
    project.add("web").wait_for("service_healthy")
    for container in first_two:
        project.remove("web", container)
    expect("NGINX finds the third node", eventually(lambda: visits.get("/accounts/login/").ok))


def _release(project: Project) -> None:
    old = {each.name for name in ("web", "live") for each in project.containers[name]}
    time.sleep(3)  # For NGINX to forget the nodes that have just gone.
    with shoppers() as statuses:
        release(RehearsedDocker(project), say=_announce)
    new = {each.name for name in ("web", "live") for each in project.containers[name]}
    expect("every node is replaced", len(new) == len(old) and not new & old, new)
    expect(f"Django answers all {statuses.total()} requests meanwhile", statuses.keys() == {405}, statuses)

    # The control, and the proof that NGINX follows DNS again.
    with shoppers() as statuses:
        project.remove("web", project["web"])
        project.add("web").wait_for("service_healthy")
    expect("stopping first, as `up` does, fails some", 503 in statuses, statuses)
    expect("NGINX finds that node by DNS", eventually(lambda: visits.get("/accounts/login/").ok))


def _announce(step: str) -> None:
    print(f"{time.monotonic() - STARTED:3.0f} s {step}", flush=True)
