"""Times a check against grpcio's own empty call, on one server.

validatord serve --grpc-addr unix:/tmp/validatord.sock &
python benchmark.py unix:/tmp/validatord.sock
"""

import statistics
import sys
import time
from collections.abc import Callable

import grpc

import validatord

ROUNDS, CALLS = 30, 300


def microseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(CALLS):
        call()
    return (time.perf_counter() - start) / CALLS * 1e6


def main(target: str) -> None:
    client = validatord.Client(target)
    health = grpc.insecure_channel(target).unary_unary("/grpc.health.v1.Health/Check")
    empty, checks = [], []
    # In turns, so that both meet the same load on the machine.
    for _ in range(ROUNDS):
        empty.append(microseconds(lambda: health(b"")))
        checks.append(microseconds(lambda: client.check_task(num_gpus=1, label_selector={"zone": "in(a,b)"})))
    ratio = statistics.median(check / call for check, call in zip(checks, empty, strict=True))
    print(f"grpcio's empty call: {statistics.median(empty):.0f} µs")
    print(f"check_task:          {statistics.median(checks):.0f} µs, {ratio:.2f} times as long")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
