"""All that the face does by itself, in the manner of its present mood."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from hefes_ros.animation.request import Mode, Request
from hefes_ros.base.settings import setting
from hefes_ros.behavior import blinks, fidgets, glances
from hefes_ros.behavior.body import Body
from hefes_ros.behavior.look_at import LookSettings
from hefes_ros.behavior.manner import BehavioralSpace, Manner

_SPEAKING_HEAD_FACTOR = 1.4


def _switch(what: str) -> bool:
    return setting(True, f"Whether the face {what} by itself.", live=True)


def _scale(what: str) -> float:
    return setting(1.0, f"Multiplies {what}, in every mood.", between=(0, 4), live=True)


@dataclass(frozen=True)
class IdleSettings(LookSettings):
    enabled: bool = setting(True, "False switches all behaviour off, `look_at` and `gesture` too.", live=True)
    blinks: bool = _switch("blinks")
    saccades: bool = _switch("glances about")
    micro_movements: bool = _switch("makes tiny movements")
    head_motion: bool = _switch("moves its head a little, and takes the mood's posture,")
    blink_rate_scale: float = _scale("the blink rate")
    saccade_rate_scale: float = _scale("the rate of glances")
    saccade_size_scale: float = _scale("the size of glances")
    micro_movement_scale: float = _scale("the strength of micro-movements")
    head_motion_scale: float = _scale("the head's drift")


class IdleBehavior:
    """Each part has random numbers of its own, so that switching one off does not change the others."""

    def __init__(self, space: BehavioralSpace, body: Body, seed: int | None = None) -> None:
        self.space = space
        rngs = [np.random.default_rng(each) for each in np.random.SeedSequence(seed).spawn(4)]
        self._blinks = blinks.Blinks(rngs[0], body.lid_closing_s)
        self._glances = glances.Glances(rngs[1])
        self._head = fidgets.HeadDrift(rngs[2])
        self._micro = fidgets.MicroMovements(rngs[3])
        self._sent: set[str] = set()
        self.observe((), ())

    def observe(self, affect: Sequence[float], live_sources: Collection[str]) -> None:
        """Takes in what the face is showing now."""
        is_point = len(affect) >= 2 and all(-1.0 <= value <= 1.0 for value in affect[:2])
        self.manner = self.space.manner(*affect[:2]) if is_point else self.space.neutral
        self._is_speaking = any("speech" in source.split("/") for source in live_sources)
        self._has_borrowed_blinks = "mirror/lids" in live_sources
        self._is_looking = any(source.endswith(("look_at/eyes", "mirror/eyes")) for source in live_sources)

    def plan(self, now: float, until: float, settings: IdleSettings) -> list[Request]:
        """What starts between now and then. While the mood stays, how often it is called makes no difference."""
        manner = self._tuned(settings)
        parts = (
            (
                settings.blinks and not self._has_borrowed_blinks,
                [blinks.SOURCE],
                lambda: self._blinks.plan(now, until, manner.blink_rate),
            ),
            (
                settings.saccades and not self._is_looking,
                [glances.SOURCE, glances.LIDS_SOURCE],
                lambda: self._glances.plan(now, until, manner, settings.lid_follow),
            ),
            (settings.head_motion, [fidgets.HEAD_SOURCE], lambda: self._head.plan(now, until, manner)),
            (settings.micro_movements, [fidgets.MICRO_SOURCE], lambda: self._micro.plan(now, until, manner)),
        )
        requests = []
        for is_on, sources, plan in parts:
            if is_on and settings.enabled:
                while planned := plan():
                    requests += planned
                    self._sent.update(sources)
            else:
                requests += [Request(source, mode=Mode.CANCEL) for source in sources if source in self._sent]
                self._sent.difference_update(sources)
        return requests

    def _tuned(self, settings: IdleSettings) -> Manner:
        manner, speaking = self.manner, self._is_speaking
        return manner._replace(
            blink_rate=manner.blink_rate * settings.blink_rate_scale * (blinks.SPEAKING_RATE_FACTOR if speaking else 1),
            glance_rate=manner.glance_rate * settings.saccade_rate_scale,
            glance_size=manner.glance_size * settings.saccade_size_scale,
            micro_motion=manner.micro_motion * settings.micro_movement_scale,
            head_motion=manner.head_motion * settings.head_motion_scale * (_SPEAKING_HEAD_FACTOR if speaking else 1),
        )
