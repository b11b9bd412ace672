"""Turns sightings of a face into streams of motion requests, following one face at a time."""

import math
import statistics
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.mirror.settings import MirrorSettings
from hefes_ros.behavior.mirror.shaping import Shaping
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats

FACE, LIDS, EYES, HEAD = "mirror/face", "mirror/lids", "mirror/eyes", "mirror/head"

_USUAL_PERIOD_S = 1 / 30
_LONGEST_PERIOD_S = 1.0
_LID_SMOOTHING_SHARE = 0.2  # a blink shuts in under 0.1 s, and must still shut
_NEUTRAL_WINDOW_S = 1.0
_STILL_AFTER_S = 60.0
_STILL_WITHIN = 0.02


class Sighting(NamedTuple):
    who: str  # the input, and the face in it
    pose: Floats  # a value per channel, NaN where the tracker says nothing
    blinks: bool = True  # whether its lid closure is measured, and not just part of an emotion


@dataclass
class _Person:
    who: str
    since: float
    seen_at: float
    blinks: bool = False
    smoothed: Floats | None = None
    intervals: deque[float] = field(default_factory=lambda: deque(maxlen=5))
    recent: deque[tuple[float, Floats]] = field(default_factory=lambda: deque(maxlen=512))
    extent: Floats | None = None  # rows: the lowest and the highest seen
    was_reviewed: bool = False

    @property
    def period(self) -> float:
        return statistics.median(self.intervals) if self.intervals else _USUAL_PERIOD_S


class Mirror:
    """Every request has a short hold, so a face that is lost, or whose tracker dies, fades out by itself."""

    def __init__(self, settings: MirrorSettings | None = None, channels: ChannelSet = STANDARD) -> None:
        self._channels = channels
        self._names = np.array(channels.names, dtype=object)
        regions = np.array([channel.region for channel in channels.channels])
        self._lids = channels.layout(["AU43"]).claimed
        eyes, head = regions == "eyes", regions == "head"
        self._parts = {FACE: ~(eyes | head), LIDS: self._lids, EYES: eyes, HEAD: head}
        self._person: _Person | None = None
        self._sent: dict[str, tuple[float, float]] = {}  # per source: when its fade-in began, and when its hold ends
        self.configure(settings or MirrorSettings())

    @property
    def who(self) -> str:
        """The face that is followed, or was followed last."""
        return self._person.who if self._person else ""

    def configure(self, settings: MirrorSettings) -> list[Request]:
        """A refusal changes nothing. Returns the requests that let go of the face, if it is now switched off."""
        self._shaping, self._settings = Shaping(settings, self._channels), settings
        if settings.enabled:
            return []
        sources, self._sent, self._person = self._sent, {}, None
        return [Request(source, mode=Mode.CANCEL) for source in sources]

    def see(self, sighting: Sighting, now: float) -> list[Request]:
        """Another face is ignored until the one that is followed has faded out."""
        pose = np.where(np.isfinite(sighting.pose), sighting.pose, math.nan)
        if not self._settings.enabled or np.isnan(pose).all() or not (person := self._follow(sighting.who, now)):
            return []
        elapsed, person.seen_at = now - person.seen_at, now
        if 0.0 < elapsed <= _LONGEST_PERIOD_S:
            person.intervals.append(elapsed)
        person.blinks |= sighting.blinks
        person.recent.append((now, pose))
        extent = np.array([pose, pose]) if person.extent is None else person.extent
        person.extent = np.array([np.fmin(extent[0], pose), np.fmax(extent[1], pose)])
        person.smoothed = self._smooth(person.smoothed, self._shaping.apply(pose), elapsed)
        return self._requests(person, person.smoothed, now)

    def resting_face(self, now: float) -> str:
        """The median of the last second, which a blink does not disturb, as the setting `neutral` takes it."""
        recent = [pose for at, pose in (self._person.recent if self._person else ()) if now - at <= _NEUTRAL_WINDOW_S]
        if not recent:
            raise HefesError("no face was seen in the last second")
        known = ~np.isnan(recent).all(axis=0)
        medians = np.round(np.nanmedian(np.array(recent)[:, known], axis=0), 3)
        return ", ".join(f"{name}={value:g}" for name, value in zip(self._names[known], medians, strict=True) if value)

    def take_still_channels(self) -> list[str]:
        """Once per face, after a minute: the channels that its tracker reports but that have not moved."""
        person = self._person
        if not person or person.extent is None or person.was_reviewed or person.seen_at - person.since < _STILL_AFTER_S:
            return []
        person.was_reviewed = True
        is_still = (person.extent[1] - person.extent[0] < _STILL_WITHIN) & person.blinks  # emotions leave many at rest
        return self._names[is_still].tolist()

    def _follow(self, who: str, now: float) -> _Person | None:
        person = self._person
        if person is None or person.who != who:
            if any(now < held_until + self._settings.fade for _, held_until in self._sent.values()):
                return None
            self._person = _Person(who, now, now)
        return self._person

    def _smooth(self, before: Floats | None, pose: Floats, elapsed: float) -> Floats:
        if before is None or not self._settings.smoothing:
            return pose
        kept = np.exp(-elapsed / (self._settings.smoothing * np.where(self._lids, _LID_SMOOTHING_SHARE, 1.0)))
        return np.where(np.isnan(before), pose, pose + kept * (before - pose))

    def _requests(self, person: _Person, pose: Floats, now: float) -> list[Request]:
        """Measured lids are added at the priority of blinks, so that the person's blinks show in any expression."""
        settings, requests = self._settings, []
        hold = max(settings.timeout, 2.5 * person.period)
        known = ~np.isnan(pose)
        for source, part in self._parts.items():
            if not (columns := part & known).any() or (source == LIDS and not person.blinks):
                continue
            since, held_until = self._sent.get(source, (now, now))
            if now > held_until:
                since = now
            periods = 1.0 if source == LIDS else 1.5
            attack = max(min(periods * person.period, 0.3), 0.01, since + settings.fade - now)
            self._sent[source] = since, now + attack + hold
            values = np.where(self._lids, 0.0, pose) if source == FACE and person.blinks else pose
            requests.append(
                Request(
                    source,
                    names=self._names[columns].tolist(),
                    values=values[columns].tolist(),
                    priority=max(Priority.BLINK, settings.priority + 1) if source == LIDS else settings.priority,
                    mode=Mode.ADD if source == LIDS else Mode.OVERRIDE,
                    attack=attack,
                    hold=hold,
                    release=settings.fade,
                )
            )
        return requests
