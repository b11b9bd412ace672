"""The safety layer: the one way from action units and jogs to a head's boards. Times are seconds on a steady clock."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import Settings, setting
from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.goals import Goals
from hefes_ros.robot.link import Link
from hefes_ros.robot.motion import GENTLE_TRAVEL_S, Motion
from hefes_ros.robot.parts import Line
from hefes_ros.robot.port import Port

_REVIEW_S = 0.1


@dataclass(frozen=True)
class HeadSettings(Settings):
    rate: float = setting(50.0, "Frames a second while a servo moves, if the wire can carry them.", between=(15, 200))
    input_timeout: float = setting(
        1.0, "Seconds without action units before the face eases to neutral.", between=(0.05, 60)
    )
    heartbeat_timeout: float = setting(
        0.0,
        "If above 0, nothing moves before the first `heartbeat`, and a gap of this many seconds is an emergency stop.",
        between=(0, 60),
    )
    estop_action: str = setting(
        "freeze", "What an emergency stop does: hold the servos, or let them go limp.", choices=("freeze", "release")
    )
    park_action: str = setting(
        "hold", "What follows parking: hold the servos at neutral, or let them go limp.", choices=("hold", "release")
    )


class Head:
    """It starts inactive: ports are opened and boards questioned, but nothing moves until `activate`."""

    def __init__(
        self,
        calibration: Calibration,
        port_for: Callable[[Line], Port],
        settings: HeadSettings | None = None,
        last_positions: Floats | None = None,
    ) -> None:
        self.calibration, self.settings = calibration, settings or HeadSettings()
        mapping, count = calibration.mapping, len(calibration.servos)
        self.goals = Goals(calibration)
        start = np.clip(mapping.neutral if last_positions is None else last_positions, mapping.lowest, mapping.highest)
        self._state = np.array([start, np.zeros(count), start])
        self.positions = self._state[0]
        self._everyone, self._nobody = np.ones(count, dtype=bool), np.zeros(count, dtype=bool)
        self.links = [self._link(line, port_for(line)) for line in calibration.lines]
        self.is_active = self.is_following = self._is_parking = self._is_parked = self._is_giving_way = False
        self.estop_reason = ""
        self._values: Sequence[float] = ()
        self._names: Sequence[str] = ()
        self._input_at = self._heartbeat_at = -math.inf
        self._reviewed_at: float | None = None
        self._release_after_s = np.array([servo.release_after_s for servo in calibration.servos])
        self._has_idle_release = bool(np.isfinite(self._release_after_s).any())
        self._busy_at = np.full(count, math.inf)
        self._is_idle = self._nobody

    @property
    def awaits_heartbeat(self) -> bool:
        return self.settings.heartbeat_timeout > 0 and self._heartbeat_at == -math.inf

    @property
    def has_had_input(self) -> bool:
        return self._input_at > -math.inf

    @property
    def frames(self) -> int:
        return sum([link.frames for link in self.links])

    def activate(self) -> None:
        self._input_at = -math.inf
        self.is_active, self._is_parking, self._is_parked = True, False, False
        self._busy_at[:], self._is_idle = math.inf, self._nobody
        self._go_gently(self._everyone)

    def park(self) -> None:
        """Eases to neutral and ignores all input, until `activate`."""
        self._is_parking |= self.is_active
        self.is_active = self.is_following = False
        self.goals.rest(drop_jogs=True)
        self._go_gently(self._everyone)

    def parking_time_s(self) -> float:
        """More than parking can take from here while the boards answer."""
        times_s = [
            2 * max(GENTLE_TRAVEL_S, (servo.highest - servo.lowest) / servo.speed)
            + 2 * math.sqrt((servo.highest - servo.lowest) / servo.acceleration)
            for servo in self.calibration.servos
        ]
        return max(times_s) + 1.0

    def is_settled(self) -> bool:
        return not (self._is_parking and self._may_move()) and all(link.is_settled() for link in self.links)

    def command(self, names: Sequence[str], values: Sequence[float], now: float) -> None:
        """Takes a frame of action units. `step` sends it."""
        if not self.is_active:
            return
        if not (self.is_following and values == self._values and names == self._names):
            self.goals.follow(names, values)
            self._names, self._values, self.is_following = names, values, True
            self._goals_changed()
        self._input_at = now

    def jog(self, names: Sequence[str], positions: Sequence[float], hold_s: float, now: float) -> None:
        if self.estop_reason or not self.is_active:
            raise HefesError("the emergency stop is on" if self.estop_reason else "the servos are not active")
        self._go_gently(self.goals.jog(names, positions, hold_s, now))

    def heartbeat(self, now: float) -> None:
        self._watch_heartbeat(now)
        was_awaited, self._heartbeat_at = self.awaits_heartbeat, now
        if was_awaited:
            self._go_gently(self._everyone)

    def estop(self, reason: str) -> None:
        self.estop_reason = self.estop_reason or reason
        self.goals.expire_jogs(math.inf)
        self._permit()

    def check_heartbeat(self, now: float) -> None:
        if 0 < self.settings.heartbeat_timeout < now - self._heartbeat_at:
            raise HefesError("the supervisor's heartbeat is missing")

    def reset_estop(self) -> None:
        """If a required heartbeat is still missing, the next step stops the head again before it has moved."""
        self.estop_reason = ""
        self._busy_at[:], self._is_idle = math.inf, self._nobody
        self._go_gently(self._everyone)

    def step(self, now: float) -> float:
        """Writes whatever is due, without waiting. Returns when it wants to be called again."""
        heartbeat_due = self._watch_heartbeat(now)
        wake = self._step_links(now)
        self.goals.note_wavering()
        if self._reviewed_at is None or now >= self._reviewed_at + _REVIEW_S:
            self._review(now)
            wake = self._step_links(now)
        assert self._reviewed_at is not None
        return min(wake, heartbeat_due, self._reviewed_at + _REVIEW_S)

    def sent(self) -> Floats:
        """The positions last written; NaN for a servo that has had none."""
        return np.concatenate([np.where(link.has_been_driven, link.sent(), np.nan) for link in self.links])

    def close(self) -> None:
        for link in self.links:
            link.close()

    def _link(self, line: Line, port: Port) -> Link:
        motion = Motion(line.servos, self._state[:, line.span])
        return Link(line, port, motion, partial(self._goals_of, line.span), 1.0 / self.settings.rate)

    def _goals_of(self, span: slice) -> Floats:
        wanted = self.goals.positions
        allowed = self.calibration.oppositions.give_way(wanted, self._state)
        self._is_giving_way |= allowed is not wanted
        return allowed[span]

    def _step_links(self, now: float) -> float:
        wake = min([link.step(now) for link in self.links])
        if self._is_giving_way:  # as one servo lets go, its opponent's goal moves on
            self._is_giving_way = False
            for link in self.links:
                link.keep_moving()
            return min(wake, now + 1.0 / self.settings.rate)
        return wake

    def _watch_heartbeat(self, now: float) -> float:
        if not self.settings.heartbeat_timeout or self.awaits_heartbeat or self.estop_reason:
            return math.inf
        if now < (due := self._heartbeat_at + self.settings.heartbeat_timeout):
            return due
        self.estop("the supervisor's heartbeat stopped")
        return math.inf

    def _review(self, now: float) -> None:
        dt_s, self._reviewed_at = 0.0 if self._reviewed_at is None else now - self._reviewed_at, now
        if self.is_following and now - self._input_at > self.settings.input_timeout:
            self.is_following = False
            self.goals.rest(drop_jogs=False)
            self._go_gently(self._everyone)
        if (ended := self.goals.expire_jogs(now)) is not None:
            self._go_gently(ended)
        is_driven = np.concatenate([link.is_driven for link in self.links])
        if self.goals.review(self.positions, is_driven, dt_s):
            self._goals_changed()
        if self._has_idle_release and self._may_move():
            is_busy = (self.goals.positions != self.positions) | ~(is_driven | self._is_idle)
            self._busy_at = np.where(is_busy, math.inf, np.minimum(self._busy_at, now))
            self._is_idle = now - self._busy_at >= self._release_after_s
            self._permit()
        if self._is_parking and self._may_move() and all(link.is_settled() for link in self.links):
            self._is_parking, self._is_parked = False, True
            self._permit()

    def _goals_changed(self) -> None:
        for link in self.links:
            link.goals_changed()
        if self._has_idle_release:
            is_busy = self.goals.positions != self.positions
            self._busy_at[is_busy] = math.inf
            if (self._is_idle & is_busy).any():
                self._is_idle = self._is_idle & ~is_busy
                self._permit()

    def _go_gently(self, chosen: Mask) -> None:
        for link in self.links:
            link.motion.go_gently(chosen[link.line.span], self.goals.positions[link.line.span])
        self._goals_changed()
        self._permit()

    def _may_move(self) -> bool:
        return (self.is_active or self._is_parked or self._is_parking) and not (
            self.estop_reason or self.awaits_heartbeat
        )

    def _permit(self) -> None:
        if self.estop_reason:
            may_drive = self._nobody
            must_release = self._everyone if self.settings.estop_action == "release" else self._nobody
        elif not self._may_move():
            may_drive = must_release = self._nobody
        elif self._is_parked:
            must_release = (
                self._everyone if self.settings.park_action == "release" else np.isfinite(self._release_after_s)
            )
            may_drive = ~must_release
        else:
            may_drive, must_release = ~self._is_idle, self._is_idle
        for link in self.links:
            link.permit(may_drive[link.line.span], must_release[link.line.span])
