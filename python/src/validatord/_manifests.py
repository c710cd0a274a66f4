"""Turns a manifest, in each form that a caller may hold it, into the text that the server reads."""

import datetime
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from validatord._results import ValidationError, Violation

Manifest: TypeAlias = Mapping[str, Any] | str | bytes | os.PathLike[str]
"""An object as a dict, a text of YAML or JSON, or the path of a file."""


def read(manifest: Manifest, field: str) -> bytes:
    if isinstance(manifest, os.PathLike):
        return Path(manifest).read_bytes()
    if isinstance(manifest, bytes):
        return manifest
    if isinstance(manifest, str) and manifest.endswith((".yaml", ".yml", ".json")) and "\n" not in manifest:
        raise ValidationError([Violation(field, "a str is the manifest's text; give a file as a pathlib.Path")])
    try:
        text = manifest if isinstance(manifest, str) else json.dumps(manifest, allow_nan=False, default=_to_json)
        return text.encode()
    except (TypeError, ValueError) as error:
        raise ValidationError([Violation(field, f"it cannot be sent as text: {error}")]) from None


def read_cluster(manifest: Manifest) -> str:
    try:
        return read(manifest, "cluster").decode()
    except UnicodeDecodeError:
        raise ValidationError([Violation("cluster", "the text is not UTF-8; save it as that")]) from None


def _to_json(value: object) -> object:
    # A YAML parser makes dates of what the API server takes as text.
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a {type(value).__name__}; use only dicts, lists, strings, numbers and booleans")
