"""Checks a task's Ray options with validatord before the task is submitted.

Install the package with `pip install ./python`, start `validatord serve`, and run:

    python ray_options.py 127.0.0.1:9090 '{"num_gpus": 2}' raycluster.yaml

The cluster's manifest may be left out.
"""

import json
import sys
from pathlib import Path

import validatord


def main(target: str, options: str, cluster: str = "") -> None:
    with validatord.Client(target, cluster=Path(cluster) if cluster else None) as client:
        try:
            checked = client.check_task(**json.loads(options))
        except (validatord.ValidationError, validatord.NotCheckedError) as error:
            sys.exit(f"not submitted: {error}")
    # A scheduler would now call train.options(**checked).remote().
    print("submitting with", checked)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
