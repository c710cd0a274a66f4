"""Compares verdicts with those of Ray's own validation functions, which need no cluster."""

import math
import random
from collections.abc import Callable
from typing import Any

import pytest
from ray._common import ray_option_utils
from ray._common.utils import resources_from_ray_options
from ray.util.placement_group import validate_placement_group
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from validatord import Client, ValidationError

pytestmark = pytest.mark.filterwarnings("ignore")

Options = dict[str, Any]
CASES = 4000

DEVICES = ["GPU", "TPU", "NPU", "HPU", "RBLN", "neuron_cores"]
NAMES = [*DEVICES, "CPU", "memory", "object_store_memory", "bundle", "disk", "gpu", "", "é"]
AMOUNTS = [0, 1, 2, 3, 4, 8, 0.0, 0.5, 1.5, 2.0, 0.0001, 0.00009, 1e12, True, -1, -0.5]
KEYS = ["zone", "ray.io/market-type", "My_Team/a", "/a", "a/", "a b", "a" * 63, "a" * 64, ""]
VALUES = ["a", "", "!a", "!", "in(a,b)", "!in(a)", "in(a, b)", "in()", "(a,b)", "notin(a)", "a,b", "-a", "a" * 64]
ANYTHING: list[object] = [None, True, -2, -1, 0, 2, 1.5, math.nan, math.inf]
ANYTHING += ["", "a", "detached", "streaming", [], [KeyError], {}, ()]


def draw_value(rng: random.Random, name: str) -> object:
    """Mostly a value of the right type."""

    def usually(values: list[Any]) -> Any:
        return rng.choice(values if rng.random() < 0.95 else ANYTHING)

    def some(draw: Callable[[], Any]) -> list[Any]:
        return [draw() for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 2]))]

    def amounts() -> Options:
        return dict(some(lambda: (rng.choice(NAMES), usually(AMOUNTS))))

    def selector() -> Options:
        return dict(some(lambda: (rng.choice(KEYS), usually(VALUES))))

    def fallback() -> object:
        return usually([{"label_selector": usually([selector()])}] * 4 + [selector()])

    typical: dict[str, Callable[[], Any]] = {
        "resources": amounts,
        "label_selector": selector,
        "fallback_strategy": lambda: some(fallback),
        "bundles": lambda: some(amounts),
        "bundle_label_selector": lambda: some(selector),
        "strategy": lambda: rng.choice(["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD", "pack"]),
        "accelerator_type": lambda: rng.choice(["A100", "", "é"]),
        "scheduling_strategy": lambda: rng.choice(["SPREAD", NodeAffinitySchedulingStrategy("a" * 56, False)]),
    }
    if name in ("num_cpus", "num_gpus", "memory"):
        return usually(AMOUNTS)
    return usually([typical[name]()]) if name in typical else rng.choice(ANYTHING)


def submit(resources: Options, selectors: list[Any]) -> None:
    """Stands in for what Ray's compiled core refuses on submission, which cannot be called without a cluster."""
    for name, amount in resources.items():
        if not isinstance(amount, int | float) or not 0 <= amount < math.inf:
            raise ValueError("not an amount")
        if amount > 0 and (not name.isascii() or (name in DEVICES and amount > 1 and amount % 1)):
            raise ValueError("not ASCII, or not whole")
    if any(value is None for selector in selectors for value in (selector or {}).values()):
        raise ValueError("a selector's value is None")


def judge_remote(validate: Callable[..., None], options: Options) -> None:
    validate(options, in_options=False)
    fallbacks = [fallback["label_selector"] for fallback in options.get("fallback_strategy") or ()]
    submit(resources_from_ray_options(options), [options.get("label_selector"), *fallbacks])


def judge_placement_group(options: Options) -> None:
    validate_placement_group(**options)
    for bundle in options["bundles"]:
        submit(bundle, [])


def compare(judge: Callable[[Options], None], check: Callable[..., object], names: Callable[[], list[str]]) -> None:
    rng = random.Random(1)
    refusals = 0
    for _ in range(CASES):
        options = {name: draw_value(rng, name) for name in names()}
        theirs: Exception | None = None
        ours: Exception | None = None
        try:
            judge(options)
        except (ValueError, TypeError, OverflowError) as error:
            theirs = error
        try:
            check(**options)
        except ValidationError as error:
            ours = error
        assert (ours is None) == (theirs is None), f"{options}: Ray says {theirs!r}, we say {ours}"
        refusals += ours is not None
    assert CASES / 10 < refusals < CASES * 9 / 10


@pytest.mark.parametrize("kind", ["task", "actor"])
def test_tasks_and_actors(client: Client, kind: str) -> None:
    rng = random.Random(2)
    scheduling = ["num_cpus", "num_gpus", "memory", "accelerator_type", "label_selector", "fallback_strategy"]
    names = [*scheduling * 5, *["resources"] * 15, *ray_option_utils.valid_options, "num_gpu"]
    validate = getattr(ray_option_utils, f"validate_{kind}_options")
    check = getattr(client, f"check_{kind}")
    compare(lambda options: judge_remote(validate, options), check, lambda: rng.sample(names, rng.randint(1, 3)))


def test_placement_groups(client: Client) -> None:
    rng = random.Random(3)
    names = ["strategy", "strategy", "bundle_label_selector", "bundle_label_selector", "lifetime"]
    compare(
        judge_placement_group, client.check_placement_group, lambda: ["bundles", *rng.sample(names, rng.randint(0, 2))]
    )
