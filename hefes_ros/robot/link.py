"""Drives one line: switches its servos on where they are, streams frames, and recovers from whatever goes wrong.

A question follows each frame, and the next frame waits for its answer. So at most one frame is ever under way, however
deep the buffers are, and a servo's motion advances only by what its board has really received.
"""

import math
from collections.abc import Callable
from itertools import compress

import numpy as np

from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.robot.boards.choice import protocol_for
from hefes_ros.robot.health import Health
from hefes_ros.robot.inspector import Inspector
from hefes_ros.robot.motion import Motion
from hefes_ros.robot.parts import Line
from hefes_ros.robot.port import Port, PortError
from hefes_ros.robot.wire import Waiting, Wire

PAUSE_S = 0.1  # servos whose frames have been held up for this long have stopped, and start again from rest
_REOPEN_S = 0.25
_RETRY_S = 0.25
_RETRY_BESIDE_OTHERS_S = 2.0  # asking for a missing servo holds the others up
_LEAST_GAP_S = 0.002
_JITTER_S = 0.003
_DRAIN_S = 0.03  # for an adapter to empty, before its port may be closed
_OWN_SPEED_MARGIN = 1.5  # a bus servo's own speed limit is a second fence, and must not make it lag


class Link:
    def __init__(self, line: Line, port: Port, motion: Motion, goals: Callable[[], Floats], period_s: float) -> None:
        self.line, self.motion = line, motion
        self._goals, self._period_s = goals, period_s
        self._protocol = protocol = protocol_for(line)
        self._wire = Wire(port, protocol)
        self.health = Health(line, protocol)
        self._inspector = Inspector(self._wire, protocol, self.health)
        self._scale = 1.0 / protocol.step
        self._least = np.ceil(np.array([servo.lowest for servo in line.servos]) * self._scale - 1e-6)
        self._most = np.floor(np.array([servo.highest for servo in line.servos]) * self._scale + 1e-6)
        self._sizes = protocol.frame_sizes()
        self._counts = self._to_counts()
        self._nobody = np.zeros(len(line.servos), dtype=bool)
        self._may_drive, self._must_release = self._nobody, self._nobody
        self.is_driven, self._is_released = self._nobody.copy(), self._nobody.copy()
        self.has_been_driven = self._nobody.copy()
        self._retry_at = np.zeros(len(line.servos))
        self._to_reboot: list[int] = []
        self._newcomers: list[int] = []
        self._slowed: list[int] = []
        self._slowed_until = 0.0
        self._chores_at = 0.0
        self._has_news = self._is_moving = False
        self._arrival = self._frame_at = self._released_at = -math.inf
        self._usual_delay_s = PAUSE_S
        self.frames = 0
        self._life = self._live()

    def step(self, now: float) -> float:
        """Does what can be done without waiting, and returns when to be called again."""
        self._wire.now = now
        return next(self._life)

    def goals_changed(self) -> None:
        self._has_news = True

    def keep_moving(self) -> None:
        """Looks at the goals again after the usual period."""
        self._is_moving = True

    def permit(self, may_drive: Mask, must_release: Mask) -> None:
        """Servos that are in neither mask are left exactly as they are."""
        if np.array_equal(may_drive, self._may_drive) and np.array_equal(must_release, self._must_release):
            return
        self._may_drive, self._must_release = may_drive, must_release
        self._chores_at, self._has_news = -math.inf, True
        self._free_the_driven()

    def reboot_faulty(self) -> list[str]:
        faulty = self.health.servo_faults()
        self._to_reboot = [i for i, s in enumerate(self.line.servos) if s.name in faulty and self._protocol.reboot(i)]
        self._chores_at = -math.inf
        return [self.line.servos[index].name for index in self._to_reboot]

    def sent(self) -> Floats:
        """The positions last written, in the servos' unit."""
        return np.array(self._counts) / self._scale

    def is_settled(self) -> bool:
        """Whether all that can reach the board has left for it."""
        if not self.health.is_open:
            return True
        is_starting = self._may_drive & ~self.is_driven & ~self.health.is_silent
        is_pending = (
            self.motion.under_way(goals := self._goals())
            | (is_starting & (goals != self.motion.positions))
            | (self._must_release & ~self._is_released)
        )
        is_on_the_wire = self._wire.now < max(self._arrival, self._released_at) + _DRAIN_S
        return not (is_pending.any() or self._newcomers or is_on_the_wire)

    def close(self) -> None:
        self._life.close()
        self._wire.port.close()

    def _live(self) -> Waiting[None]:
        wire = self._wire
        while True:
            try:
                while not wire.port.open():
                    yield wire.now + 0.005
                self.health.is_open = True
                self._inspector.port_opened()
                self._retry_at[:], self._chores_at = -math.inf, -math.inf
                yield from wire.send(self._protocol.preamble)
                while True:
                    yield from self._serve()
            except PortError as error:
                self.health.is_open, self.health.port_error = False, str(error)
                wire.port.close()
                self._lose(list(range(len(self._counts))))
                yield from wire.sleep(_REOPEN_S)

    def _serve(self) -> Waiting[None]:
        wire, inspector = self._wire, self._inspector
        while True:
            frame_at = self._frame_at if self._has_news or not self._is_moving else self._frame_at + self._period_s
            due = min(self._chores_at, inspector.due_at, frame_at if self._has_news or self._is_moving else math.inf)
            if wire.now >= due:
                break
            yield due
        yield from wire.wait_until_clear()
        if wire.now >= self._chores_at:
            yield from self._do_chores()
            return
        frame = b""
        if wire.now >= frame_at:
            frame = self.next_frame(wire.now)
            if self._newcomers:
                self._newcomers, self._has_news = [], True
                self._arrival = max(self._arrival, wire.now)
                self._free_the_driven()
        early_s = self._arrival - wire.now - len(frame) * self._protocol.byte_s
        if frame and early_s > _JITTER_S and not self.motion.is_unlimited:
            yield from wire.sleep(early_s)  # it came out shorter than planned, and must not arrive before its time
        if frame or wire.now >= inspector.due_at:
            lost = yield from inspector.send_and_check(frame, self._counts)
            self._lose(lost)
            if frame:
                self._note_delivery()

    def _note_delivery(self) -> None:
        """If the answer took longer than usual, the frame may have too, and the next step must be that much smaller."""
        self.motion.confirm()
        delay_s = max(0.0, self._wire.now - self._arrival)
        self._usual_delay_s = min(delay_s, self._usual_delay_s + _JITTER_S / 10)
        if delay_s > self._usual_delay_s + _JITTER_S:
            self._arrival += delay_s - self._usual_delay_s
        if delay_s > self._usual_delay_s + PAUSE_S:
            self.motion.halt()

    def next_frame(self, now: float) -> bytes:
        """Advances the motion to the moment at which the frame will have crossed the wire."""
        goals = self._goals()
        under_way = self.motion.under_way(goals).tolist()
        was_moving, self._is_moving, self._has_news = self._is_moving, True in under_way, False
        if not self._is_moving:
            self._frame_at = now
            return b""
        protocol = self._protocol
        wire_s = (protocol.frame_overhead + sum(compress(self._sizes, under_way))) * protocol.byte_s
        dt_s = now + wire_s - self._arrival
        if not was_moving or dt_s > wire_s + PAUSE_S:
            self.motion.halt()
            dt_s = min(dt_s, max(wire_s, self._period_s))
        self.motion.advance(goals, max(dt_s, 1e-4))
        self._arrival, self._frame_at = now + wire_s, now + _LEAST_GAP_S
        before, self._counts = self._counts, self._to_counts()
        moved = [index for index, count in enumerate(self._counts) if count != before[index] and under_way[index]]
        if not moved:
            return b""
        self.frames += 1
        return protocol.frame(moved, self._counts)

    def _to_counts(self) -> list[int]:
        """The last fence: nothing is encoded that has not come through here."""
        counts = np.rint(self.motion.positions * self._scale)
        return np.fmin(np.fmax(counts, self._least), self._most).astype(int).tolist()

    def _do_chores(self) -> Waiting[None]:
        """One thing at a time, the most urgent first."""
        wire, protocol = self._wire, self._protocol
        waiting = self._may_drive & ~self.is_driven
        if releasing := np.flatnonzero(self._must_release & ~self._is_released).tolist():
            wire.write(protocol.release(releasing))
            self._released_at = wire.free_at
            self._lose(releasing)
            self._is_released[releasing] = True
            self._inspector.released(releasing)
        elif self._to_reboot:
            index = self._to_reboot.pop()
            wire.write(protocol.reboot(index))
            self._lose([index])
            yield from wire.sleep(0.02)  # its answer has the bus
        elif starting := np.flatnonzero(waiting & (self._retry_at <= wire.now)).tolist():
            yield from self._engage(starting)
        elif self._slowed and wire.now >= self._slowed_until:
            wire.write(protocol.cap_speeds({i: self.motion.full_speeds[i] * _OWN_SPEED_MARGIN for i in self._slowed}))
            self._slowed = []
        else:
            slowed_until = self._slowed_until if self._slowed else math.inf
            self._chores_at = self._retry_at[waiting].min(initial=slowed_until)

    def _engage(self, indices: list[int]) -> Waiting[None]:
        wire, motion = self._wire, self.motion
        if self.is_driven.any() and (missing := [i for i in indices if self.health.is_silent[i]]):
            indices = [index for index in indices if index not in missing[1:] or not self._protocol.is_bus]
            self._retry_at[missing[1:]] = wire.now + _RETRY_S * np.arange(1, len(missing))
        found = yield from self._inspector.survey(indices, motion.positions, lambda: not self._may_drive.any())
        yield from wire.wait_until_clear()
        starting = [index for index in found if self._may_drive[index]]
        self._retry_at[indices] = wire.now + (_RETRY_BESIDE_OTHERS_S if starting or self.is_driven.any() else _RETRY_S)
        self._retry_at[list(found)] = wire.now + _RETRY_S
        if not starting:
            return
        is_gentle = self._nobody.copy()
        speeds = {}
        for index in starting:
            servo, measured = self.line.servos[index], found[index]
            is_gentle[index] = not self._is_released[index] or abs(measured - motion.positions[index]) > servo.dead_band
            motion.positions[index] = within = min(max(measured, servo.lowest), servo.highest)
            speeds[index] = motion.full_speeds[index] * _OWN_SPEED_MARGIN
            if measured != within:  # no goal may lie out there, so the servo itself must come back slowly
                speeds[index] = motion.gentle_speeds[index]
                self._slowed.append(index)
                self._slowed_until = max(
                    self._slowed_until, wire.now + abs(measured - within) / speeds[index] + PAUSE_S
                )
        self._counts = self._to_counts()
        self.is_driven[starting] = self.has_been_driven[starting] = self._has_news = True
        self._is_released[starting] = False
        self._inspector.engaged(starting)
        # Servos under way keep their timing, so the newcomers sit out the frame that spans this pause.
        self._newcomers = (
            self._newcomers + starting if motion.under_way(self._goals()).any() and self._is_moving else []
        )
        self._free_the_driven()
        motion.go_gently(is_gentle, self._goals())
        self.frames += 1
        data = self._protocol.cap_speeds(speeds) + self._protocol.engage(starting, self._counts)
        motion.confirm()
        self._lose((yield from self._inspector.send_and_check(data, self._counts)))
        self._usual_delay_s = min(self._usual_delay_s, max(0.0, wire.now - wire.free_at) + _JITTER_S)
        if not self._newcomers:
            self._arrival = max(wire.now, wire.free_at)

    def _free_the_driven(self) -> None:
        is_free = self.is_driven & self._may_drive
        is_free[self._newcomers] = False
        self.motion.set_free(is_free)

    def _lose(self, indices: list[int]) -> None:
        """What these servos are doing is no longer known."""
        if indices:
            self.is_driven[indices] = self._is_released[indices] = False
            self._inspector.forget(indices)
            self._free_the_driven()
            self._chores_at = -math.inf
