import contextlib
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

import validatord

ROOT = Path(__file__).parents[2]


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


@contextlib.contextmanager
def serve(address: str = "", *flags: str) -> Iterator[str]:
    """Runs the real server, on a Unix socket unless it is given an address, and yields its gRPC target."""
    with tempfile.TemporaryDirectory() as folder:
        target, http = address or f"unix:{folder}/grpc", Path(folder, "http")
        command = ["serve", "--grpc-addr", target, "--http-addr", f"unix:{http}", "--shutdown-delay=0", *flags]
        with subprocess.Popen([ROOT / "bin/validatord", *command], stderr=subprocess.DEVNULL) as server:
            try:
                while not (http.exists() and is_listening(target)):
                    assert server.poll() is None, "the server did not start"
                    time.sleep(0.02)
                yield target
            finally:
                server.terminate()


def is_listening(target: str) -> bool:
    host, _, rest = target.partition(":")
    with socket.socket(socket.AF_UNIX if host == "unix" else socket.AF_INET) as probe:
        return probe.connect_ex(rest if host == "unix" else (host, int(rest))) == 0


@pytest.fixture(scope="session")
def target() -> Iterator[str]:
    with serve() as address:
        yield address


@pytest.fixture
def client(target: str) -> Iterator[validatord.Client]:
    with validatord.Client(target, timeout=30) as connected:
        yield connected
