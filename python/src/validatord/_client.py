"""The calls to the server."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import grpc

from validatord import _demands, _manifests, _messages
from validatord._manifests import Manifest
from validatord._results import Document, NotCheckedError, ValidationError, ValidationWarning, Violation

_SERVICE = "/validatord.v1.ValidatorService/"
# By default gRPC waits up to two minutes before it tries a server again that has restarted.
_CHANNEL_OPTIONS = [("grpc.max_reconnect_backoff_ms", 1000)]


class Client:
    """A connection to a validatord server. Keep one for the life of the process; threads may share it.

    Each check raises ValidationError for errors, gives a ValidationWarning for each other finding,
    and raises NotCheckedError if the server gives no verdict.
    """

    def __init__(
        self,
        target: str | None = None,
        *,
        cluster: Manifest | None = None,
        timeout: float = 5.0,
        credentials: grpc.ChannelCredentials | None = None,
        disable: Sequence[str] = (),
    ) -> None:
        """
        Args:
            target: "HOST:PORT" or "unix:PATH". The default is $VALIDATORD_TARGET, or else 127.0.0.1:9090.
            cluster: the RayCluster, RayJob or RayService that tasks, actors and placement groups must fit.
            timeout: the deadline of each check, in seconds.
            credentials: for TLS, the result of grpc.ssl_channel_credentials().
            disable: the server's rules to switch off, by id or dotted prefix.
        """
        self._target = target or os.environ.get("VALIDATORD_TARGET") or "127.0.0.1:9090"
        self._cluster = None if cluster is None else _manifests.read_cluster(cluster)
        self._timeout = timeout
        self._disable = [disable] if isinstance(disable, str) else list(disable)
        if credentials is None:
            self._channel = grpc.insecure_channel(self._target, _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.secure_channel(self._target, credentials, _CHANNEL_OPTIONS)
        self._match = self._method("MatchSelector", _messages.MatchRequest, _messages.MatchResponse)
        self._validate = self._method("ValidateManifests", _messages.ManifestsRequest, _messages.ManifestsResponse)

    def check_task(self, *, cluster: Manifest | None = None, **options: Any) -> dict[str, Any]:
        """Checks the keyword arguments of a function's @ray.remote or .options(), and returns them."""
        _report(self._check_demand(*_demands.of_task(options), cluster))
        return options

    def check_actor(self, *, cluster: Manifest | None = None, **options: Any) -> dict[str, Any]:
        """Checks the keyword arguments of a class's @ray.remote or .options(), and returns them."""
        _report(self._check_demand(*_demands.of_actor(options), cluster))
        return options

    def check_placement_group(
        self,
        bundles: Sequence[Mapping[str, float]],
        strategy: str = "PACK",
        *,
        cluster: Manifest | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """Checks the arguments of ray.util.placement_group(), and returns them as keyword arguments."""
        options = {"bundles": bundles, "strategy": strategy, **options}
        _report(self._check_demand(*_demands.of_placement_group(options), cluster))
        return options

    def check_manifest(
        self, manifest: Manifest, *, namespace: str = "", kubernetes_version: str = ""
    ) -> list[Document]:
        """Checks each object of a manifest, and returns what they were.

        Args:
            manifest: a dict, a text of YAML or JSON, or a pathlib.Path.
            namespace: that of objects which name none.
            kubernetes_version: the cluster's, such as "1.35".
        """
        text = _manifests.read(manifest, "manifest")
        request = _messages.ManifestsRequest(manifests=text, namespace=namespace, kubernetes_version=kubernetes_version)
        documents = self._call(self._validate, request).documents
        findings = [finding for document in documents for finding in _findings_in(document, manifest)]
        if all(document.skipped for document in documents):
            findings.append(Violation("manifest", "it holds no object of a kind that is checked", is_error=False))
        _report(findings)
        return [Document(document.kind, document.name, document.skipped) for document in documents]

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _method(self, name: str, request: Any, response: Any) -> Any:
        return self._channel.unary_unary(_SERVICE + name, request.SerializeToString, response.FromString)

    def _call(self, method: Any, request: Any) -> Any:
        if self._disable:
            request.disable.extend(self._disable)
        try:
            return method(request, timeout=self._timeout)
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.INVALID_ARGUMENT:
                raise ValidationError([Violation("", error.details())]) from None
            raise NotCheckedError(
                f"validatord at {self._target} gave no verdict ({error.code().name}): {error.details()}"
            ) from error

    def _check_demand(self, request: Any, mistakes: list[Violation], cluster: Manifest | None) -> list[Violation]:
        nodes = self._cluster if cluster is None else _manifests.read_cluster(cluster)
        if nodes is not None and not mistakes:
            request.cluster.text = nodes
        reply = self._call(self._match, request)
        findings = mistakes.copy()
        if reply.violations:
            findings += [_violation(v, _demands.option_at(v.field)) for v in reply.violations]
        if mistakes or not reply.valid:
            return findings
        if not reply.matched and not reply.HasField("reason"):
            raise NotCheckedError(f"validatord at {self._target} is too old to check resources; upgrade it")
        if nodes is not None and not reply.matched:
            findings.append(Violation("", f"this can never run on the cluster: {reply.reason}"))
        elif reply.uncertain:
            findings.append(Violation("", f"this may not run on the cluster: {reply.reason}", is_error=False))
        return findings


def _violation(found: Any, field: str, where: str = "") -> Violation:
    is_error = found.severity == _messages.SEVERITY_ERROR
    return Violation(field, found.message, found.rule, is_error, found.suggestion, where)


def _findings_in(document: Any, manifest: Manifest) -> list[Violation]:
    def where(line: int) -> str:
        if isinstance(manifest, os.PathLike):
            return f"{os.fspath(manifest)}:{line}"
        return f"line {line}" if isinstance(manifest, str | bytes) else f"{document.kind} {document.name}".strip()

    findings = [_violation(v, v.field, where(v.line or document.line)) for v in document.violations]
    if document.omitted:
        message = f"{document.omitted} more findings were left out"
        findings.append(Violation("", message, is_error=not document.valid, where=where(document.line)))
    return findings


def _report(findings: list[Violation]) -> None:
    """Is called by a public method itself, so that a warning points at its caller."""
    errors = []
    for finding in findings:
        if finding.is_error:
            errors.append(finding)
        else:
            warnings.warn(ValidationWarning(finding), stacklevel=3)
    if errors:
        raise ValidationError(errors)
