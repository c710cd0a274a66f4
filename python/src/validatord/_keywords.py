"""The keywords that Ray 2.54 takes, and the Python types of their values, which no server can see."""

import difflib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from validatord._results import Violation


class Keyword(NamedTuple):
    accepts: Callable[[Any], bool]
    expected: str


def _of(expected: str, *types: type) -> Keyword:
    return Keyword(lambda value: isinstance(value, types), expected)


def _count(least: int) -> Keyword:
    return Keyword(lambda n: n is None or (isinstance(n, int) and n >= least), f"an int of {least} or more")


def _one_of(*values: str | None) -> Keyword:
    return Keyword(lambda value: value in values, " or ".join(map(repr, values)))


def _text_or(*class_names: str) -> Keyword:
    """Knows Ray's classes by name, since this package does not import Ray."""

    def accepts(value: object) -> bool:
        return isinstance(value, str | None) or any(cls.__name__ in class_names for cls in type(value).__mro__)

    return Keyword(accepts, "a str or a " + " or ".join(class_names))


def _is_dict_of(value: object, *types: type) -> bool:
    if not isinstance(value, dict):
        return False
    for key, item in value.items():  # noqa: SIM110 - all() over a generator would show in the time of a check.
        if not (isinstance(key, str) and isinstance(item, types)):
            return False
    return True


def _is_list_of_dicts(value: object, *types: type) -> bool:
    return isinstance(value, list) and all(_is_dict_of(item, *types) for item in value)


def _is_retry_exceptions(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(isinstance(item, type) and issubclass(item, Exception) for item in value)
    return isinstance(value, bool)


_NONE = type(None)
_AMOUNT = _of("an int or a float", int, float, _NONE)
_TEXT = _of("a str", str, _NONE)
_DICT = _of("a dict", dict, _NONE)
_BOOL = _of("a bool", bool)
_BOOL_OR_NONE = _of("a bool", bool, _NONE)

_SHARED = {
    "num_cpus": _AMOUNT,
    "num_gpus": _AMOUNT,
    "memory": _AMOUNT,
    "resources": Keyword(lambda v: v is None or _is_dict_of(v, int, float), "a dict of names to ints or floats"),
    "accelerator_type": _TEXT,
    "label_selector": Keyword(lambda v: v is None or _is_dict_of(v, str), "a dict of strs to strs"),
    "fallback_strategy": Keyword(lambda v: v is None or _is_list_of_dicts(v, object), "a list of dicts"),
    "name": _TEXT,
    "runtime_env": _DICT,
    "scheduling_strategy": _text_or(
        "PlacementGroupSchedulingStrategy", "NodeAffinitySchedulingStrategy", "NodeLabelSchedulingStrategy"
    ),
    "placement_group": _text_or("PlacementGroup"),
    "placement_group_bundle_index": _of("an int", int),
    "placement_group_capture_child_tasks": _BOOL_OR_NONE,
    "enable_task_events": _BOOL,
    "_labels": _DICT,
}

TASK = _SHARED | {
    "max_calls": _count(0),
    "max_retries": _count(-1),
    "num_returns": Keyword(
        lambda v: v in ("dynamic", "streaming") or _count(0).accepts(v), "an int of 0 or more, or 'streaming'"
    ),
    "object_store_memory": _one_of(None),
    "retry_exceptions": Keyword(_is_retry_exceptions, "a bool or a list of exception classes"),
    "_generator_backpressure_num_objects": Keyword(lambda v: isinstance(v, int | None) and v != 0, "an int but 0"),
}

ACTOR = _SHARED | {
    "allow_out_of_order_execution": _BOOL_OR_NONE,
    "concurrency_groups": _of("a dict or a list", dict, list, _NONE),
    "enable_tensor_transport": _BOOL_OR_NONE,
    "get_if_exists": _BOOL,
    "lifetime": _one_of(None, "detached", "non_detached"),
    "max_concurrency": _count(0),
    "max_pending_calls": _count(-1),
    "max_restarts": _count(-1),
    "max_task_retries": _count(-1),
    "namespace": _TEXT,
    "object_store_memory": _count(0),
}

PLACEMENT_GROUP = {
    "bundles": Keyword(lambda v: _is_list_of_dicts(v, int, float), "a list of dicts of names to ints or floats"),
    "strategy": Keyword(lambda v: isinstance(v, str) and v != "", "a str, such as 'PACK'"),
    "bundle_label_selector": Keyword(lambda v: v is None or _is_list_of_dicts(v, str), "a list of dicts of strs"),
    "name": _TEXT,
    "lifetime": _one_of(None, "detached"),
    "_soft_target_node_id": _TEXT,
}


def check(options: Mapping[str, Any], keywords: Mapping[str, Keyword]) -> list[Violation]:
    """Returns what is wrong with each option by itself. No value is echoed, since runtime_env may hold secrets."""
    mistakes = []
    for name, value in options.items():
        keyword = keywords.get(name)
        if keyword is None:
            meant = difflib.get_close_matches(name, keywords, n=1)
            mistakes.append(Violation(repr(name)[1:-1], "Ray has no such option here", suggestion="".join(meant)))
        elif not keyword.accepts(value):
            mistakes.append(Violation(name, f"Ray does not take this value; give {keyword.expected}"))
    return mistakes
