import datetime
from pathlib import Path
from typing import Any

import pytest

from conftest import ROOT
from validatord import Client, Document, ValidationError, ValidationWarning


def mpi_job(gpus: object) -> dict[str, Any]:
    container = {"name": "main", "image": "train:1", "resources": {"limits": {"nvidia.com/gpu": gpus}}}
    replicas = {"replicas": 1, "template": {"spec": {"containers": [container]}}}
    return {
        "apiVersion": "kubeflow.org/v2beta1",
        "kind": "MPIJob",
        "metadata": {"name": "train", "annotations": {"since": datetime.date(2027, 1, 1)}},
        "spec": {"mpiReplicaSpecs": {"Launcher": replicas, "Worker": replicas}},
    }


def test_a_dict_a_text_and_a_path(client: Client) -> None:
    path = ROOT / "examples/cluster/train.yaml"
    checked = [Document("MPIJob", "train", skipped=False)]
    assert client.check_manifest(mpi_job(4)) == checked
    assert client.check_manifest(path) == checked
    assert client.check_manifest(path.read_text()) == checked
    assert client.check_manifest(path.read_text().encode("utf-16")) == checked


def test_an_error_says_where_it_is(client: Client) -> None:
    path = ROOT / "examples/etl.yaml"
    with pytest.raises(ValidationError, match=r"etl\.yaml:\d+: spec.executor.memory: .*\[spark.memory.format\]"):
        client.check_manifest(path)
    with pytest.raises(ValidationError, match=r"line \d+: spec.executor.memory"):
        client.check_manifest(path.read_text())
    with pytest.raises(ValidationError, match=r"^MPIJob train: spec.mpiReplicaSpecs"):
        client.check_manifest(mpi_job(0.5))


def test_nothing_checked_is_no_silent_pass(client: Client) -> None:
    with pytest.warns(ValidationWarning, match="no object of a kind that is checked"):
        client.check_manifest({"apiVersion": "v1", "kind": "ConfigMap"})
    with pytest.raises(ValidationError, match="no document"):
        client.check_manifest("")


def test_what_cannot_be_sent(client: Client, tmp_path: Path) -> None:
    with pytest.raises(ValidationError, match="it holds a set"):
        client.check_manifest(mpi_job({4}))
    with pytest.raises(ValidationError, match=r"pathlib\.Path"):
        client.check_manifest("train.yaml")
    with pytest.raises(ValidationError, match="kubernetes_version"):
        client.check_manifest(mpi_job(4), kubernetes_version="0.1")
    with pytest.raises(FileNotFoundError):
        client.check_manifest(tmp_path / "none.yaml")
