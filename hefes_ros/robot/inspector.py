"""Questions a line's board, and judges its answers. Most boards' answers carry no checksum, so one is never enough."""

import math
from collections.abc import Callable, Sequence

from hefes_ros.facs.channels import Floats
from hefes_ros.robot.boards.protocol import Protocol, Reading
from hefes_ros.robot.health import Health, Level, Status
from hefes_ros.robot.wire import Waiting, Wire

_IDLE_CHECK_S = 0.2  # also feeds a Maestro's serial timeout
_PROBE_S = 0.5
_BOARD_TIMEOUTS_S = (0.1, 0.15, 0.25)
_BUS_TIMEOUTS_S = (0.04, 0.06, 0.1)
_DEAD_BUS_SERVOS = 3  # this many silent in a row: it is the bus that is down
_MOST_MISMATCHES = 5
_MOST_RESTARTS = 2  # for an output that never comes on


class Inspector:
    def __init__(self, wire: Wire, protocol: Protocol, health: Health) -> None:
        self._wire, self._protocol, self._health = wire, protocol, health
        self._timeouts_s = _BUS_TIMEOUTS_S if protocol.is_bus else _BOARD_TIMEOUTS_S
        self._everyone = list(range(len(protocol.servos)))
        self._checks = [protocol.check(index) for index in self._everyone] if protocol.can_reply else []
        self._driven: set[int] = set()
        self._released: set[int] = set()
        self._rota: list[int] = []  # the driven servos whose boards answer
        self._turn = self._mismatches = 0
        self._confirmed: dict[int, int] = {}  # the count at which an output was last read back as sent
        self._restarts = [0] * len(self._everyone)
        self._probe: tuple[int, int] | None = None
        self._booted_at = 0.0
        self.due_at = 0.0 if protocol.can_reply else math.inf

    def port_opened(self) -> None:
        self._booted_at = self._wire.now + self._protocol.boot_s
        self._health.is_silent[:] = False
        if not self._protocol.can_reply:
            self._health.port_error = ""

    def engaged(self, indices: Sequence[int]) -> None:
        self._driven.update(indices)
        self._released.difference_update(indices)
        self._draw_up_rota()

    def released(self, indices: Sequence[int]) -> None:
        self._released.update(indices)

    def forget(self, indices: Sequence[int]) -> None:
        self._driven.difference_update(indices)
        self._released.difference_update(indices)
        self._confirmed = {index: count for index, count in self._confirmed.items() if index in self._driven}
        self._probe = None
        self._draw_up_rota()

    def survey(self, indices: list[int], believed: Floats, is_off: Callable[[], bool]) -> Waiting[dict[int, float]]:
        """Where each servo that may be switched on is. `is_off` calls the survey off."""
        health, protocol = self._health, self._protocol
        found: dict[int, float] = {}
        silent: set[int] = set()
        for index in indices if protocol.can_reply else ():
            if is_off():
                return {}
            if index in silent or (index in self._released and health.is_silent[index] and self._is_blind(index)):
                continue
            reading = yield from self._measure(index)
            while reading is None and self._wire.now < self._booted_at and not is_off():
                reading = yield from self._measure(index)
            if reading is None:
                health.note_silence(index, self._wire.heard_noise)
                silent.update(health.with_board(index))
                continue
            health.has_answered[health.with_board(index)] = True
            health.note_answer(index, reading, self._wire.now)
            if reading.is_usable:
                found[index] = self._start_position(index, reading, believed[index])
        found = {index: position for index, position in found.items() if index not in silent}
        return found | {index: believed[index] for index in indices if self._is_blind(index)}

    def send_and_check(self, frame: bytes, counts: list[int]) -> Waiting[list[int]]:
        """Writes to a clear wire and waits for the board to answer. Returns the servos that must be started again."""
        wire = self._wire
        if not self._rota and (self._driven or not self._checks):
            return self._send_blind(frame, counts)
        rota = self._rota or self._everyone
        lost: list[int] = []
        for _ in range(min(len(rota), _DEAD_BUS_SERVOS if self._protocol.is_bus else 1)):
            self._turn += 1
            index = rota[self._turn % len(rota)]
            query = self._checks[index]
            wire.write(frame + query.data)
            frame = b""
            reading = yield from wire.answer(query, self._timeouts_s[0])
            if self._driven:
                reading = reading or (yield from wire.ask(query, self._timeouts_s[1:]))
            self.due_at = wire.now + _IDLE_CHECK_S
            if reading:
                return lost + (yield from self._judge(index, reading, counts[index]))
            if wire.now > self._booted_at or self._driven:
                self._health.note_silence(index, wire.heard_noise)
            lost += self._health.with_board(index)
            yield from wire.wait_until_clear()
        return [index for index in (rota if self._protocol.is_bus else lost) if not self._is_blind(index)]

    def _is_blind(self, index: int) -> bool:
        """A board that has never answered may lack a reply wire. One that has stopped answering may have stalled."""
        return not (self._protocol.needs_reply or self._health.has_answered[index])

    def _draw_up_rota(self) -> None:
        self._rota = [index for index in sorted(self._driven) if not self._is_blind(index)]

    def _measure(self, index: int) -> Waiting[Reading | None]:
        timeouts_s = self._timeouts_s[: 1 if self._health.is_silent[index] else 2]
        merged = Reading()
        for query in self._protocol.survey(index):
            reading = yield from self._wire.ask(query, timeouts_s)
            if reading and not self._protocol.has_checksum:
                again = yield from self._wire.ask(query, timeouts_s)
                if again and not self._agree(reading, again):
                    self._wire.heard_noise, again = True, None
                reading = again and reading
            if reading is None or not reading.is_usable:
                return reading
            merged = reading._replace(fault=reading.fault or merged.fault)
        return merged

    def _agree(self, first: Reading, second: Reading) -> bool:
        return (first.position, first.is_on, first.is_usable) == (second.position, second.is_on, second.is_usable)

    def _start_position(self, index: int, reading: Reading, believed: float) -> float:
        if reading.position is None:
            return believed
        for finer in (believed, self._protocol.servos[index].neutral):
            if abs(finer - reading.position) <= (self._protocol.output_tolerance or 0.0) * 0.55:
                return finer
        return reading.position

    def _is_as_sent(self, reading: Reading, count: int) -> bool:
        tolerance = self._protocol.output_tolerance
        if tolerance is None or reading.position is None:
            return bool(reading.is_on)
        return abs(reading.position - count * self._protocol.step) <= tolerance

    def _judge(self, index: int, reading: Reading, count: int) -> Waiting[list[int]]:
        health, now = self._health, self._wire.now
        health.note_answer(index, reading, now)
        if index not in self._driven:
            return [index] if reading.is_on and index in self._released and self._protocol.release([index]) else []
        if self._is_as_sent(reading, count):
            self._confirmed[index], self._restarts[index], self._mismatches = count, 0, 0
            return []
        again = yield from self._wire.ask(self._checks[index], self._timeouts_s)
        if again is None:
            return health.with_board(index)
        if self._is_as_sent(again, count) or not (self._protocol.has_checksum or self._agree(reading, again)):
            self._mismatches += 1
            if self._mismatches >= _MOST_MISMATCHES:
                cause = "its readings keep changing: the line is noisy, or the board has speed limits of its own"
                health.note_fault(index, Status(Level.WARN, cause), now)
            return []
        if again.is_on and self._confirmed.get(index) != count:
            sent = count * self._protocol.step
            cause = f"the board puts out {again.position:g} us for {sent:g}; widen the limits stored on the board"
            health.note_fault(index, Status(Level.WARN, cause), now)
            return []
        if self._restarts[index] >= _MOST_RESTARTS and not self._protocol.needs_reply:
            health.note_fault(index, Status(Level.ERROR, "its output stays off; is it set up as a servo?"), now)
            return []
        self._restarts[index] += 1
        health.restarts += 1
        if not again.fault and not reading.fault:
            cause = "it had stopped following and is started again; a dip in the supply resets boards and servos"
            health.note_fault(index, Status(Level.WARN, cause), now)
        return health.with_board(index)

    def _send_blind(self, frame: bytes, counts: list[int]) -> list[int]:
        """Now and then a question goes along, in case the board has come alive. Nothing waits for its answer."""
        wire = self._wire
        if wire.now < self.due_at:
            wire.write(frame)
            return []
        received, index = wire.port.read(), min(self._driven)
        probe, self.due_at = self._probe, wire.now + _PROBE_S
        reading = self._checks[probe[0]].parse(received) if probe else None
        if probe and reading and (not reading.is_on or self._is_as_sent(reading, probe[1])):
            wire.write(frame)
            return self._health.with_board(probe[0])
        wire.write(frame + self._checks[index].data)
        self._probe = index, counts[index]
        return []
