"""Checks Ray's options and Kubernetes manifests with a validatord server, before they are submitted."""

from validatord._client import Client
from validatord._manifests import Manifest
from validatord._results import Document, NotCheckedError, ValidationError, ValidationWarning, Violation

__all__ = ["Client", "Document", "Manifest", "NotCheckedError", "ValidationError", "ValidationWarning", "Violation"]

# Tracebacks then show the names that callers write.
for _public in Client, Document, NotCheckedError, ValidationError, ValidationWarning, Violation:
    _public.__module__ = __name__
