"""Checks a task's Ray options with validatord before the task is submitted.

    checker = OptionsChecker("unix:/run/validatord/grpc.sock")
    train.options(**checker.checked(label_selector={"zone": "in(a,b)"}, num_gpus=1)).remote()

As a script: python ray_options.py TARGET '{"label_selector": {"zone": "in(a, b)"}}'
"""

import json
import sys
import warnings

import grpc
from google.protobuf import descriptor_pool, json_format, message_factory
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

SERVICE = "validatord.v1.ValidatorService"
SELECTOR_OPTIONS = ("label_selector", "fallback_strategy", "bundle_label_selector")


class InvalidOptions(ValueError):
    """Ray would refuse the options."""


class OptionsChecker:
    """Keep one for the life of the process. The server describes its messages, so no stubs are generated."""

    def __init__(self, target, timeout=1.0):
        channel = grpc.insecure_channel(target)
        grpc.channel_ready_future(channel).result(timeout=5 * timeout)
        self._pool = descriptor_pool.DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
        method = self._pool.FindServiceByName(SERVICE).FindMethodByName("ValidateSelector")
        self._request = message_factory.GetMessageClass(method.input_type)
        self._timeout = timeout
        self._call = channel.unary_unary(
            f"/{SERVICE}/{method.name}",
            request_serializer=self._request.SerializeToString,
            response_deserializer=message_factory.GetMessageClass(method.output_type).FromString,
        )

    def checked(self, **options):
        """Returns the options. Raises InvalidOptions on errors, and warns of the rest."""
        selectors = {name: options[name] for name in SELECTOR_OPTIONS if options.get(name) is not None}
        if "bundles" in options:
            selectors["bundle_count"] = len(options["bundles"])
        try:
            request = json_format.ParseDict(selectors, self._request())
        except json_format.ParseError as error:
            raise InvalidOptions(str(error)) from error

        errors = []
        for violation in self._call(request, timeout=self._timeout).violations:
            text = f"{violation.field}: {violation.message}"
            if violation.suggestion:
                text += f" (try {violation.suggestion})"
            # Only an error has a stage.
            if violation.HasField("stage"):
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
