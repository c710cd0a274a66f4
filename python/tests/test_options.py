import pickle
import subprocess
import sys
from typing import Any

import pytest

from conftest import ROOT
from validatord import Client, ValidationError, ValidationWarning

pytestmark = pytest.mark.filterwarnings("error::validatord.ValidationWarning")

# A head with no CPU for tasks, and up to four workers that each have 8 CPUs, 32Gi and one GPU.
CLUSTER = ROOT / "examples/python-client/raycluster.yaml"


def test_valid_options_are_returned_as_given(client: Client) -> None:
    options: dict[str, Any] = {"num_gpus": 0.5, "max_retries": 3, "label_selector": {"zone": "in(a,b)"}}
    assert client.check_task(**options) == options
    assert client.check_placement_group([{"CPU": 1}]) == {"bundles": [{"CPU": 1}], "strategy": "PACK"}


def test_all_errors_come_at_once_under_rays_names(client: Client) -> None:
    with pytest.raises(ValidationError) as raised:
        client.check_task(num_cpus=-1, num_gpus=1.5, memory="1Gi", max_retry=1, label_selector={"zone": "notin(a)"})
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error) == str(raised.value)
    assert {violation.field: violation.suggestion for violation in error.violations} == {
        "num_cpus": "",
        "num_gpus": "2",
        "memory": "",
        "max_retry": "max_retries",
        "label_selector[zone]": "!in(a)",
    }


def test_a_warning_points_at_the_caller_and_can_be_disabled(client: Client, target: str) -> None:
    with pytest.warns(ValidationWarning, match=r"\(try in\(a,b\)\) \[ray.selector.space\]") as caught:
        client.check_actor(label_selector={"zone": "in(a, b)"})
    assert caught[0].filename == __file__
    with Client(target, disable=["ray.selector.space"]) as quiet:
        quiet.check_actor(label_selector={"zone": "in(a, b)"})


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"num_gpus": 2}, "needs 2 GPU, and the most on one node is 1 GPU"),
        ({"memory": 33 << 30}, "needs 33Gi of memory"),
        ({"resources": {"NPU": 1}}, "no node has any"),
        ({"label_selector": {"pool": "speech"}}, "selects pool=speech"),
        ({"label_selector": {"pool": "!vision"}}, "needs 1 CPU"),
    ],
)
def test_what_the_cluster_can_never_run(client: Client, options: dict[str, Any], reason: str) -> None:
    for check in client.check_task, client.check_actor:
        with pytest.raises(ValidationError, match=reason):
            check(cluster=CLUSTER, **options)


def test_what_the_cluster_can_run(target: str) -> None:
    with Client(target, cluster=CLUSTER) as client:
        client.check_task(num_cpus=8, num_gpus=1, memory=(32 << 30) + 0.5)
        client.check_actor(num_cpus=0, label_selector={"pool": "!vision"})
        client.check_task(label_selector={"pool": "speech"}, fallback_strategy=[{"label_selector": {}}])
        client.check_placement_group([{"GPU": 1}] * 4, "STRICT_SPREAD")
        with pytest.raises(ValidationError, match="all the nodes together hold 4"):
            client.check_placement_group([{"GPU": 1}] * 5)
        with pytest.warns(ValidationWarning, match="accelerator_type:A100"):
            client.check_task(num_gpus=1, accelerator_type="A100")


def test_a_broken_cluster_is_named_as_the_cause(client: Client) -> None:
    with pytest.raises(ValidationError, match=r"^cluster: spec.workerGroupSpecs\[0\].maxReplica"):
        client.check_task(cluster=CLUSTER.read_text().replace("maxReplicas", "maxReplica"))


@pytest.mark.parametrize(
    ("options", "status", "output"),
    [('{"num_gpus": 1}', 0, "submitting with"), ('{"num_gpus": 2}', 1, "not submitted: this can never run")],
)
def test_the_example(target: str, options: str, status: int, output: str) -> None:
    command = [sys.executable, str(ROOT / "examples/python-client/ray_options.py"), target, options, str(CLUSTER)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status
    assert output in result.stdout + result.stderr
