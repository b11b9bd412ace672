"""Who owns each channel, and which requests are hidden by others."""

from typing import NamedTuple

import numpy as np

from hefes_ros.animation.motion import Motion
from hefes_ros.animation.request import Event, EventKind
from hefes_ros.animation.stack import Stack
from hefes_ros.animation.track import Track
from hefes_ros.facs.channels import ChannelSet

_COVERED_BELOW = 0.5
_ADD_SAY = 1e-6  # a request that adds owns only the channels that nobody else claims


class Standing(NamedTuple):
    owners: tuple[str, ...]  # a source per channel; "" is nobody
    live: tuple[Motion, ...]  # lowest first

    @property
    def affect(self) -> tuple[float, ...]:
        return next((motion.affect for motion in reversed(self.live) if motion.affect), ())


class Ownership:
    def __init__(self, channels: ChannelSet) -> None:
        self._names = np.array(channels.names, dtype=object)
        self._covered: set[Motion] = set()
        self._standing = self._nobody = Standing(("",) * len(channels), ())
        self._surveyed: tuple[object, ...] = ()

    def survey(self, stack: Stack | None, live: set[Track], now: float) -> tuple[Standing, list[Event]]:
        """The events tell what has been covered or uncovered since the last survey."""
        if stack is None:
            self._covered, self._surveyed = set(), ()
            return self._nobody, []
        weights = stack.weights(now)
        if (state := (tuple(stack.tracks), live, weights.tobytes())) == self._surveyed:  # only targets have moved
            return self._standing, []
        owners, through = np.full(len(self._names), "", dtype=object), stack.visibility(weights)
        say = weights * through * np.where(stack.adds, _ADD_SAY, stack.priorities)
        sources = np.array([track.motion.source for track in stack.tracks], dtype=object)
        column_owners = np.where(say.any(axis=0), sources[say.argmax(axis=0)], "")
        owners[stack.columns] = column_owners

        hidden = (weights > 0.0) & (through < _COVERED_BELOW)
        events, covered = [], set()
        for row in np.flatnonzero(hidden.any(axis=1)):
            track = stack.tracks[row]
            if track in live and track.motion in self._covered:
                covered.add(track.motion)
            elif track in live and (lost := hidden[row] & (column_owners != track.motion.source)).any():
                covered.add(track.motion)
                detail = f"by {', '.join(sorted(set(column_owners[lost])))} on {self._listed(stack.columns[lost])}"
                events.append(Event(EventKind.COVERED, track.motion.source, track.motion.id, detail))
        motions = tuple([track.motion for track in reversed(stack.tracks) if track in live])
        freed = self._covered - covered
        events += [Event(EventKind.UNCOVERED, motion.source, motion.id) for motion in motions if motion in freed]
        self._covered, self._surveyed, self._standing = covered, state, Standing(tuple(owners), motions)
        return self._standing, events

    def _listed(self, columns: np.ndarray) -> str:
        return ", ".join(self._names[columns]) if len(columns) <= 8 else f"{len(columns)} channels"
