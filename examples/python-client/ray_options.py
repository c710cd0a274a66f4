"""Checks a task's Ray options with validatord before the task is submitted.

    checker = OptionsChecker("unix:/run/validatord/grpc.sock")
    train.options(**checker.checked(label_selector={"zone": "in(a,b)"}, num_gpus=1)).remote()

`make python-stubs` writes the validatord package beside this file. As a script:

    python ray_options.py TARGET '{"label_selector": {"zone": "in(a, b)"}}'
"""

import json
import sys
import warnings

import grpc
from google.protobuf import json_format
from validatord.v1 import label_pb2, result_pb2, service_pb2_grpc

SELECTOR_OPTIONS = ("label_selector", "fallback_strategy", "bundle_label_selector")


class InvalidOptions(ValueError):
    """Ray would refuse the options."""


class OptionsChecker:
    """Keep one for the life of the process: it holds the connection."""

    def __init__(self, target, timeout=1.0):
        self._service = service_pb2_grpc.ValidatorServiceStub(grpc.insecure_channel(target))
        self._timeout = timeout

    def checked(self, **options):
        """Returns the options. Raises InvalidOptions on errors, and warns of the rest."""
        selectors = {name: options[name] for name in SELECTOR_OPTIONS if options.get(name) is not None}
        if "bundles" in options:
            selectors["bundle_count"] = len(options["bundles"])
        try:
            request = json_format.ParseDict(selectors, label_pb2.ValidateSelectorRequest())
        except json_format.ParseError as error:
            raise InvalidOptions(str(error)) from error

        errors = []
        for violation in self._service.ValidateSelector(request, timeout=self._timeout).violations:
            text = f"{violation.field}: {violation.message}"
            if violation.suggestion:
                text += f" (try {violation.suggestion})"
            if violation.severity == result_pb2.SEVERITY_ERROR:
                errors.append(text)
            else:
                warnings.warn(text, stacklevel=2)
        if errors:
            raise InvalidOptions("\n".join(errors))
        return options


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        print("submitting with", OptionsChecker(sys.argv[1]).checked(**json.loads(sys.argv[2])))
    except InvalidOptions as error:
        sys.exit(f"not submitted: {error}")
