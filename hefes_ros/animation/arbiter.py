"""Keeps the live and the waiting requests. The caller owns the clock, which must not run backwards."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from hefes_ros.animation.motion import MAX_SOURCE_LENGTH, Motion, Planner, check_source
from hefes_ros.animation.ownership import Ownership, Standing
from hefes_ros.animation.request import ANONYMOUS, EVERY_SOURCE, Event, EventKind, Mode, Request
from hefes_ros.animation.stack import Stack
from hefes_ros.animation.track import Track
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats
from hefes_ros.facs.expression import Expression

MAX_SOURCES = 1024
MAX_TRACKS = 4096
MAX_WAITING = 10_000
MAX_STORED_VALUES = 16_000_000


@dataclass(slots=True)
class _Source:
    rank: int = 0  # among equal priorities, the highest is on top
    tracks: list[Track] = field(default_factory=list)  # the live one, and those still fading out
    live: Track | None = None
    ending: str = "ended"
    waiting: dict[int, int] = field(default_factory=dict)  # how many requests of each id


class Arbiter:
    def __init__(self, expressions: Mapping[str, Expression] | None = None, channels: ChannelSet = STANDARD) -> None:
        self.channels = channels
        self._sources: dict[str, _Source] = {}
        self._waiting: list[tuple[float, int, Motion]] = []
        self._serial = count()
        self._track_count = self._stored_values = 0
        self._stack: Stack | None = None  # None: to be built again
        self._ownership = Ownership(channels)
        self._events: list[Event] = []
        self.set_library(expressions or {})

    def set_library(self, expressions: Mapping[str, Expression]) -> None:
        """Requests that were already accepted keep their poses."""
        self._planner = Planner(self.channels, expressions)

    def submit(self, request: Request, now: float) -> Event:
        """Returns the verdict: ACCEPTED, CLAMPED (accepted too) or REFUSED."""
        name = request.source[:MAX_SOURCE_LENGTH] or ANONYMOUS
        verdict = Event(EventKind.ACCEPTED, name, request.id)
        self._advance(now)
        try:
            if request.mode == Mode.CANCEL:
                check_source(request.source)
                self._events.append(verdict)
                self._cancel(name, now)
                return verdict
            motion = self._planner.plan(request, now)
            self._check_room(motion, now)
        except HefesError as error:
            self._events.append(Event(EventKind.REFUSED, name, request.id, str(error)))
            return self._events[-1]
        self._events.append(verdict)
        if motion.clamped:
            verdict = Event(EventKind.CLAMPED, name, request.id, motion.clamped)
            self._events.append(verdict)
        self._stored_values += motion.size
        source = self._sources.get(name) or self._sources.setdefault(name, _Source())
        if motion.start > now:
            source.waiting[motion.id] = source.waiting.get(motion.id, 0) + 1
            heapq.heappush(self._waiting, (motion.start, next(self._serial), motion))
        else:
            self._begin(source, motion, now)
        return verdict

    def check(self, request: Request) -> str:
        """Raises the reason for which it would be refused whatever its start, or returns what would be clamped."""
        if request.mode == Mode.CANCEL:
            check_source(request.source)
            return ""
        return self._planner.plan(replace(request, start=None), 0.0).clamped

    def frame(self, now: float) -> Floats:
        """The value of every channel."""
        pose = np.zeros(len(self.channels))
        if stack := self._stack_at(now):
            pose[stack.columns] = stack.mix(now)
        return self.channels.clamp(pose)

    def survey(self, now: float) -> Standing:
        """Who owns what. COVERED and UNCOVERED events arise here, and not in `frame`."""
        stack = self._stack_at(now)
        live = {source.live for source in self._sources.values() if source.live}
        standing, events = self._ownership.survey(stack, live, now)
        self._events += events
        return standing

    def keeps(self, name: str, request_id: int) -> bool:
        """Whether a request of that source and id is live or waiting, and has not been cancelled."""
        if (source := self._sources.get(name)) is None:
            return False
        is_live = source.live is not None and source.live.motion.id == request_id
        return (is_live and source.ending != "cancelled") or request_id in source.waiting

    def live_requests(self, name: str) -> list[tuple[str, int]]:
        """The source and id of each, for one source or EVERY_SOURCE."""
        return [(each, source.live.motion.id) for each, source in self._named(name).items() if source.live]

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def _check_room(self, motion: Motion, now: float) -> None:
        if motion.source not in self._sources and len(self._sources) >= MAX_SOURCES:
            raise HefesError(f"the limit of {MAX_SOURCES} sources at a time is reached; reuse one source name")
        if self._track_count >= MAX_TRACKS:
            raise HefesError(f"the limit of {MAX_TRACKS} requests that are live or fading out is reached")
        if motion.start > now and len(self._waiting) >= MAX_WAITING:
            raise HefesError(f"the limit of {MAX_WAITING:,} waiting requests is reached")
        if self._stored_values + motion.size > MAX_STORED_VALUES:
            raise HefesError(f"the limit of {MAX_STORED_VALUES:,} keyframe values in all requests is reached")

    def _stack_at(self, now: float) -> Stack | None:
        self._advance(now)
        while self._stack is None and self._track_count:
            self._stack = Stack([track for source in self._sources.values() for track in source.tracks])
            self._advance(now)
        return self._stack

    def _advance(self, now: float) -> None:
        while self._waiting and self._waiting[0][0] <= now:
            start, _, motion = heapq.heappop(self._waiting)
            source = self._sources[motion.source]
            if others := source.waiting.pop(motion.id) - 1:
                source.waiting[motion.id] = others
            self._begin(source, motion, start)  # at its own time, however late this call is
        if self._stack and now >= self._stack.next_due:
            for track in self._stack.take_due(now):
                if track.end <= now:
                    self._drop_ended(track.motion.source, now)
                else:
                    track.load_piece(now)
                    self._changed(track, track)

    def _begin(self, source: _Source, motion: Motion, now: float) -> None:
        self._prune(source, now)
        if source.live:
            self._finish(source.live.motion, "replaced" if source.ending == "ended" else source.ending)
        if not source.tracks:
            source.rank = next(self._serial)
        lane = [t for t in source.tracks if t.motion.priority == motion.priority and t.motion.mode == motion.mode]
        order = lane[0].order if lane else (motion.priority, source.rank, next(self._serial))
        claim = motion.claimed.tobytes()
        same = [track for track in lane if track.claimed.tobytes() == claim]
        interrupted = same or [track for track in lane if (track.claimed & motion.claimed).any()]
        new = Track(motion, now, order, interrupted)
        others = [track for track in source.tracks if track not in interrupted]
        if same:
            self._changed(same[0], new)
        else:
            self._stack = None
            remainders = ((track, track.claimed & ~motion.claimed) for track in interrupted)
            others += [track.restricted(rest) for track, rest in remainders if rest.any()]
        for track in others:
            self._fade_out(track, now)
        self._set_tracks(source, [*others, new])
        source.live, source.ending = new, "ended"

    def _named(self, name: str) -> dict[str, _Source]:
        return dict(self._sources) if name == EVERY_SOURCE else {name: self._sources.get(name, _Source())}

    def _cancel(self, name: str, now: float) -> None:
        sources = self._named(name)
        if any(source.waiting for source in sources.values()):
            for _, _, motion in sorted(entry for entry in self._waiting if entry[2].source in sources):
                self._finish(motion, "cancelled")
            self._waiting = [entry for entry in self._waiting if entry[2].source not in sources]
            heapq.heapify(self._waiting)
        for each_name, source in sources.items():
            source.waiting.clear()
            if source.live and now < source.live.release_at:
                source.ending = "cancelled"
                self._fade_out(source.live, now)
            self._drop_ended(each_name, now)

    def _fade_out(self, track: Track, now: float) -> None:
        if now < track.release_at:
            track.fade_out(now)
            self._changed(track, track)

    def _changed(self, old: Track, new: Track) -> None:
        if self._stack:
            self._stack.update(old, new)

    def _drop_ended(self, name: str, now: float) -> None:
        if source := self._sources.get(name):
            self._prune(source, now)
            if not source.tracks and not source.waiting:
                del self._sources[name]

    def _prune(self, source: _Source, now: float) -> None:
        running = [track for track in source.tracks if track.end > now]
        if len(running) < len(source.tracks):
            self._set_tracks(source, running)
            self._stack = None
            if source.live and source.live.end <= now:
                self._finish(source.live.motion, source.ending)
                source.live = None

    def _set_tracks(self, source: _Source, tracks: list[Track]) -> None:
        self._track_count += len(tracks) - len(source.tracks)
        source.tracks = tracks

    def _finish(self, motion: Motion, how: str) -> None:
        self._stored_values -= motion.size
        self._events.append(Event(EventKind.FINISHED, motion.source, motion.id, how))
