"""One arbiter frame beside pypot's PrimitiveManager, which takes a plain mean and has no envelopes or priorities."""

from collections.abc import Callable, Sequence
from itertools import count
from threading import Event
from types import SimpleNamespace

import numpy as np

from bench.report import Figure, medians_us
from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import Mode, Request
from hefes_ros.facs.channels import STANDARD

NAMES = STANDARD.names[:32]
MIXED = (Mode.OVERRIDE, Mode.BLEND, Mode.OVERRIDE, Mode.ADD)


def measure() -> list[Figure]:
    figures = []
    for requests, modes, goal in (
        (16, MIXED, "0.2"),
        (16, MIXED[:1], "0.25"),
        (256, MIXED, "0.125"),
        (256, MIXED[:1], ""),
    ):
        ours, theirs = medians_us(_frames(requests, modes), _pypot(requests), calls=1600 // requests)
        kind = "all three modes" if len(modes) > 1 else "overrides"
        work = f"Arbiter frame, 32 channels, {requests} requests in mid-attack, {kind}"
        figures.append(Figure(work, ours, "us", "pypot", theirs, goal))
    return [*figures, Figure("Arbiter: a request replaces one of 50, then a frame", medians_us(_submits())[0], "us")]


def _requests(number: int, modes: Sequence[Mode]) -> list[Request]:
    rng = np.random.default_rng(number)
    return [
        Request(
            f"source_{index}",
            names=NAMES,
            values=rng.random(len(NAMES)).tolist(),
            priority=int(rng.integers(256)),
            mode=modes[index % len(modes)],
            attack=rng.uniform(100, 200),
        )
        for index in range(number)
    ]


def _frames(number: int, modes: Sequence[Mode]) -> Callable[[], object]:
    arbiter, clock = Arbiter(), count(10.0, 0.02)
    for request in _requests(number, modes):
        arbiter.submit(request, 0.0)
    return lambda: arbiter.frame(next(clock))


def _submits() -> Callable[[], object]:
    arbiter, ticks, requests = Arbiter(), count(), _requests(50, MIXED)

    def work() -> None:
        tick = next(ticks)
        arbiter.submit(requests[tick % 50], tick / 1000)
        arbiter.frame(tick / 1000)
        arbiter.take_events()

    return work


def _pypot(number: int) -> Callable[[], object]:
    """On bare stand-ins for its motors and primitives, which makes it faster than it is in use."""
    from pypot.primitive.manager import PrimitiveManager

    manager = PrimitiveManager([SimpleNamespace(name=name) for name in NAMES])
    for request in _requests(number, MIXED):
        goals = {
            name: SimpleNamespace(_to_set={"goal_position": value})
            for name, value in zip(NAMES, request.values, strict=True)
        }
        manager.add(SimpleNamespace(robot=SimpleNamespace(**goals), _synced=Event()))
    return manager.update
