"""What a check finds, and how the caller hears of it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Violation:
    """One mistake."""

    field: str
    """The option, or the manifest's field, such as "spec.replicas"."""
    message: str
    rule: str = ""
    """The id of the server's rule, or "" if the finding has none."""
    is_error: bool = True
    suggestion: str = ""
    """The value or name that was probably meant."""
    where: str = ""
    """For a manifest, the file and line or the object's name."""

    def __str__(self) -> str:
        text = ": ".join(part for part in (self.where, self.field, self.message) if part)
        if self.suggestion and self.suggestion not in self.message:
            text += f" (try {self.suggestion})"
        return f"{text} [{self.rule}]" if self.rule else text


@dataclass(frozen=True)
class Document:
    """One object of a manifest."""

    kind: str
    name: str
    skipped: bool
    """The kind is not one that validatord checks."""


class ValidationError(ValueError):
    """The input would be refused, or no node of the cluster could ever run it."""

    def __init__(self, violations: Sequence[Violation]) -> None:
        # As the one argument, the violations survive pickling, which is how Ray sends an exception.
        super().__init__(violations)
        self.violations = tuple(violations)

    def __str__(self) -> str:
        return "\n".join(map(str, self.violations))


class ValidationWarning(UserWarning):
    """The input is accepted, yet is unlikely to do what was meant or could not be fully checked."""

    def __init__(self, violation: Violation) -> None:
        super().__init__(violation)
        self.violation = violation


class NotCheckedError(RuntimeError):
    """The server gave no verdict: it cannot be reached, it missed the deadline, or the input is over its limits."""
