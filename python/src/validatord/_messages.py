"""The API's messages.

`make generate` writes api.binpb from the protos. Its classes are made outside protobuf's default pool,
so they clash with no other package's, and they need no particular release of protobuf.
"""

from importlib import resources
from typing import Any

from google.protobuf import descriptor_pb2, message_factory, struct_pb2

_files = [struct_pb2.DESCRIPTOR.serialized_pb, resources.files("validatord").joinpath("api.binpb").read_bytes()]
_classes: dict[str, Any] = message_factory.GetMessages(list(map(descriptor_pb2.FileDescriptorProto.FromString, _files)))

MatchRequest = _classes["validatord.v1.MatchSelectorRequest"]
MatchResponse = _classes["validatord.v1.MatchSelectorResponse"]
ManifestsRequest = _classes["validatord.v1.ValidateManifestsRequest"]
ManifestsResponse = _classes["validatord.v1.ValidateManifestsResponse"]

_severity = _classes["validatord.v1.Violation"].DESCRIPTOR.fields_by_name["severity"].enum_type
SEVERITY_ERROR: int = _severity.values_by_name["SEVERITY_ERROR"].number
