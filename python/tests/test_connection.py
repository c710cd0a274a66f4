import importlib.metadata
import socket
import subprocess
from pathlib import Path

import grpc
import pytest
from google.protobuf import descriptor_pool

from conftest import free_address, serve
from validatord import Client, NotCheckedError, ValidationError


def test_tcp_and_the_variable_that_names_the_server(monkeypatch: pytest.MonkeyPatch) -> None:
    with serve(free_address()) as target:
        monkeypatch.setenv("VALIDATORD_TARGET", target)
        with Client() as client, pytest.raises(ValidationError, match="num_cpus: -1 is negative"):
            client.check_task(num_cpus=-1)


def test_tls_with_a_client_certificate(tmp_path: Path) -> None:
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    key, cert = tmp_path / "key.pem", tmp_path / "cert.pem"
    subprocess.run([*request.split(), "-keyout", key, "-out", cert], check=True, capture_output=True)
    flags = f"--tls-cert-file={cert}", f"--tls-key-file={key}", f"--tls-client-ca-file={cert}"
    with serve(free_address(), *flags) as target:
        credentials = grpc.ssl_channel_credentials(cert.read_bytes(), key.read_bytes(), cert.read_bytes())
        with Client(target, credentials=credentials) as client:
            assert client.check_task(num_gpus=1) == {"num_gpus": 1}
        for refused in None, grpc.ssl_channel_credentials(cert.read_bytes()):
            with Client(target, credentials=refused) as client, pytest.raises(NotCheckedError):
                client.check_task()


def test_a_server_that_is_not_there(tmp_path: Path) -> None:
    with Client(f"unix:{tmp_path}/none") as client, pytest.raises(NotCheckedError, match=r"/none .*UNAVAILABLE"):
        client.check_task()


def test_a_server_that_never_answers() -> None:
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = Client(f"127.0.0.1:{silent.getsockname()[1]}", timeout=0.2)
        with client, pytest.raises(NotCheckedError, match="DEADLINE_EXCEEDED"):
            client.check_task()


def test_input_over_the_servers_limit_is_not_called_invalid(client: Client) -> None:
    with pytest.raises(NotCheckedError, match="over the limit"):
        client.check_placement_group([{"CPU": 1}] * 20_001)


def test_the_package_keeps_to_its_own_names() -> None:
    files = [file.as_posix() for file in importlib.metadata.files("validatord") or ()]
    assert "validatord/py.typed" in files
    assert all(file.startswith(("validatord/", "validatord-")) for file in files)
    with pytest.raises(KeyError):
        descriptor_pool.Default().FindMessageTypeByName("validatord.v1.Violation")
