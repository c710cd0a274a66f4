"""Turns the keyword arguments of Ray's calls into what its scheduler is asked for."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from validatord import _keywords
from validatord._messages import MatchRequest
from validatord._results import Violation

Options = Mapping[str, Any]
# Adds options to a request, and what is wrong with them to a list.
_Adder = Callable[[Any, Options, list[Violation]], None]

_OPTION_OF_RESOURCE = {"CPU": "num_cpus", "GPU": "num_gpus", "memory": "memory"}
_RESOURCE_OF_OPTION = {option: resource for resource, option in _OPTION_OF_RESOURCE.items()}
_OPTION_OF_FIELD = {f"resources[{resource}]": option for resource, option in _OPTION_OF_RESOURCE.items()}
_ACCELERATOR_TYPE_AMOUNT = 0.001


def of_task(options: Options) -> tuple[Any, list[Violation]]:
    """Returns the request for the server, and the mistakes that were found without it."""
    return _read({"num_cpus": 1, **options}, _keywords.TASK, _add_task)


def of_actor(options: Options) -> tuple[Any, list[Violation]]:
    # Even an actor that will hold no CPU is placed on a node that has one, unless it says num_cpus=0.
    if options.get("num_cpus") is None:
        options = {**options, "num_cpus": 1}
    request, mistakes = _read(options, _keywords.ACTOR, _add_task)
    if options.get("get_if_exists") and not options.get("name"):
        mistakes.append(Violation("get_if_exists", "it needs the actor's name; add name"))
    return request, mistakes


def of_placement_group(options: Options) -> tuple[Any, list[Violation]]:
    return _read({"strategy": "PACK", **options}, _keywords.PLACEMENT_GROUP, _add_placement_group)


def option_at(field: str) -> str:
    """Returns a field of the request under the name that the caller gave it."""
    return _OPTION_OF_FIELD.get(field, field)


def _read(options: Options, keywords: Mapping[str, _keywords.Keyword], add: _Adder) -> tuple[Any, list[Violation]]:
    mistakes = _keywords.check(options, keywords)
    if mistakes:
        # The other options still go to the server, so that all mistakes come at once.
        refused = {mistake.field for mistake in mistakes}
        options = {name: value for name, value in options.items() if name not in refused}
    request = MatchRequest()
    try:
        add(request, options, mistakes)
    except (TypeError, ValueError, OverflowError) as error:
        mistakes.append(Violation("", f"an amount or a selector holds a value that Ray cannot submit: {error}"))
        request.Clear()
    return request, mistakes


def _add_task(request: Any, options: Options, mistakes: list[Violation]) -> None:
    for name, value in options.items():
        if value is None:
            continue
        if name in _RESOURCE_OF_OPTION:
            # Ray drops a fraction of a byte.
            amount = math.floor(value) if name == "memory" and 1 < value < math.inf else value
            request.resources[_RESOURCE_OF_OPTION[name]] = float(amount)
        elif name == "label_selector":
            for key, wanted in value.items():
                request.label_selector[key] = wanted
        elif name == "fallback_strategy":
            for fallback in value:
                _set_object(request.fallback_strategy.add(), fallback)
        elif name == "accelerator_type":
            request.resources["accelerator_type:" + value] = _ACCELERATOR_TYPE_AMOUNT
        elif name == "resources":
            _add_custom_resources(request, value, mistakes)
        elif name == "placement_group" and value != "default" and options.get("scheduling_strategy") is not None:
            mistakes.append(Violation(name, "it cannot be given with scheduling_strategy; use only that"))


def _add_custom_resources(request: Any, resources: Mapping[str, float], mistakes: list[Violation]) -> None:
    for name, amount in resources.items():
        if name in _OPTION_OF_RESOURCE or name == "object_store_memory":
            option = _OPTION_OF_RESOURCE.get(name, name)
            mistakes.append(Violation("resources", f"{name} cannot be given here; use the option {option}"))
        else:
            request.resources[name] = float(amount)


def _add_placement_group(request: Any, options: Options, mistakes: list[Violation]) -> None:
    if "bundles" not in options:
        return
    request.strategy = options.get("strategy", "PACK")
    for bundle in options["bundles"]:
        _set_object(request.bundles.add(), {name: float(amount) for name, amount in bundle.items()})
    selectors = options.get("bundle_label_selector")
    for selector in selectors or ():
        _set_object(request.bundle_label_selector.add(), selector)
    # To the server, an empty list is the same as none.
    if selectors == []:
        mistakes.append(
            Violation("bundle_label_selector", "the list is empty; give one selector for each bundle, or None")
        )
    if options.get("_soft_target_node_id") and request.strategy != "STRICT_PACK":
        mistakes.append(Violation("_soft_target_node_id", "it needs the strategy STRICT_PACK"))


def _set_object(value: Any, members: Options) -> None:
    value.struct_value.SetInParent()
    value.struct_value.update(members)
