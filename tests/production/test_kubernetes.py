import os
import re
from importlib.util import find_spec

import pytest
import yaml

from config import gunicorn
from deploy.checkers import checker
from deploy.local.places import ROOT

from . import files

OLDEST_RELEASE = "1.34"
CLUSTER_DNS_KEEPS = 30  # Seconds: `ttl` and `cache` in Kubernetes's default Corefile.


@pytest.fixture(scope="module")
def rendered():
    return files.run(checker("kubectl"), "kustomize", ROOT / "deploy/kubernetes", env={"KUBECONFIG": os.devnull}).stdout


@pytest.fixture(scope="module")
def objects(rendered):
    return list(yaml.safe_load_all(rendered))


@pytest.fixture(scope="module")
def pods(objects):
    owners = [each for each in objects if each["kind"] in ("Deployment", "Job")]
    assert len(owners) == 7
    return {each["metadata"]["name"]: each["spec"]["template"]["spec"] for each in owners}


def container_of(pod):
    [container] = pod["containers"]
    return container


def settings_of(pod):
    return {each["name"]: each.get("value") for each in container_of(pod)["env"]}


def test_every_object_fits_the_schema(rendered, objects, tmp_path):
    (path := tmp_path / "shop.yaml").write_text(rendered)
    result = files.run(checker("kubernetes-validate"), "--strict", f"--kubernetes-version={OLDEST_RELEASE}", path)
    assert result.stdout.count(" passed ") == len(objects)  # It only warns of a kind that it does not know.


def test_every_pod_is_unprivileged_and_has_limits(pods):
    for pod in pods.values():
        assert pod["securityContext"]["runAsNonRoot"]
        assert not pod["automountServiceAccountToken"]
        assert container_of(pod)["securityContext"] == {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        }
        assert container_of(pod)["resources"]["limits"].keys() == {"cpu", "memory"}


def test_settings_are_real_and_secrets_come_by_reference(pods, objects):
    assert "Secret" not in {each["kind"] for each in objects}
    for pod in (pod for name, pod in pods.items() if name != "nginx"):
        assert container_of(pod)["envFrom"] == [{"secretRef": {"name": "shop"}}]
        assert settings_of(pod).keys() <= files.SETTINGS
        assert settings_of(pod).items() >= {"DEMO_MODE": "off", "WEB_CONCURRENCY": "1", "LIVE_CONCURRENCY": "1"}.items()


def test_the_shops_pods_have_the_authorities_where_the_manual_says(pods):
    for pod in (pod for name, pod in pods.items() if name != "nginx"):
        volumes = {each["name"]: each for each in pod["volumes"]}
        mounted = {each["mountPath"]: volumes[each["name"]] for each in container_of(pod)["volumeMounts"]}
        assert mounted.keys() == {"/tmp", "/etc/shop-ca"}
        assert mounted["/etc/shop-ca"]["configMap"] == {"name": "shop-ca", "optional": True}


def test_pods_run_what_the_vm_runs(pods):
    for name, unit in {
        "web": "web@",
        "live": "live@",
        "worker": "worker",
        "tasks": "tasks",
        "beat": "beat",
        "migrate": "prepare",
    }.items():
        program, *arguments = (word.replace("127.0.0.1", "0.0.0.0") for word in files.command_of(unit, port=8000))
        assert container_of(pods[name])["args"] == [program.rpartition("/")[2], *arguments]


@pytest.mark.parametrize("name", ["web", "live"])
def test_a_node_drains_until_nginx_has_forgotten_it_and_then_has_time_to_finish(pods, name):
    drain = float(settings_of(pods[name])["DRAIN_SECONDS"])
    nginx_keeps = int(re.search(r"valid=(\d+)s", (files.NGINX / "kubernetes.conf").read_text())[1])
    assert drain > CLUSTER_DNS_KEEPS + nginx_keeps + files.nginx_seconds("kubernetes.conf", "resolver_timeout")
    assert pods[name]["terminationGracePeriodSeconds"] > drain + gunicorn.graceful_timeout


@pytest.mark.parametrize("name", ["web", "live"])
def test_a_node_that_is_busy_or_has_no_database_is_not_restarted(pods, name):
    container = container_of(pods[name])
    paths = [container[f"{kind}Probe"]["httpGet"]["path"] for kind in ("startup", "liveness", "readiness")]
    assert paths == ["/livez", "/livez", "/readyz"]
    assert container["livenessProbe"]["timeoutSeconds"] > files.nginx_seconds("site.conf", "proxy_read_timeout")


@pytest.mark.parametrize("name", ["worker", "tasks", "beat"])
def test_celerys_probe_is_a_real_module(pods, name):
    for kind in ("startupProbe", "livenessProbe"):
        assert find_spec(container_of(pods[name])[kind]["exec"]["command"][-1])


def test_nginx_has_time_to_finish_and_is_the_release_that_compose_runs(pods):
    container = container_of(pods["nginx"])
    needed = container["lifecycle"]["preStop"]["sleep"]["seconds"]
    needed += files.nginx_seconds("kubernetes.conf", "worker_shutdown_timeout")
    assert pods["nginx"]["terminationGracePeriodSeconds"] > needed
    assert f"image: {container['image']}\n" in (ROOT / "docker-compose.yml").read_text()


def test_nginx_gets_every_file_that_it_includes(objects):
    [given] = [each["data"] for each in objects if each["kind"] == "ConfigMap"]
    included = set(re.findall(r"(?m)^[^#\n]*\binclude (\S+);", "\n".join(given.values())))
    assert included | {"kubernetes.conf"} == given.keys(), "List it in deploy/nginx/kustomization.yaml"


def test_nginx_has_all_of_main_conf_but_its_own_number_of_workers():
    shared, own = ((files.NGINX / name).read_text() for name in ("main.conf", "kubernetes.conf"))
    assert [line for line in re.findall(r"(?m)^\s*(\w.*;)", shared) if line not in own] == ["worker_processes auto;"]


def test_every_deployment_has_a_disruption_budget_and_only_one_owner_of_its_size(objects):
    def of_kind(kind):
        return {each["metadata"]["name"]: each["spec"] for each in objects if each["kind"] == kind}

    budgets = {spec["selector"]["matchLabels"]["app"] for spec in of_kind("PodDisruptionBudget").values()}
    scaled = {spec["scaleTargetRef"]["name"] for spec in of_kind("HorizontalPodAutoscaler").values()}
    assert budgets == of_kind("Deployment").keys()
    assert scaled == {name for name, spec in of_kind("Deployment").items() if "replicas" not in spec} == {"web", "live"}
