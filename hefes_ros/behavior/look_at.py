"""Looking at a point: the eyes jump there, the head follows, and the eyes roll back as it arrives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import Settings, setting
from hefes_ros.behavior.body import Body
from hefes_ros.behavior.glances import LID_NAMES, lids_following, saccade_duration_s
from hefes_ros.facs.channels import Floats

SOURCES = ("look_at/eyes", "look_at/head", "look_at/lids")
RELEASE_S = 0.8
_TAKE_HEAD_S = 0.25  # from whoever had it
_NEAREST_M = 0.01
_BEHIND_RAD = 2.6
_HEAD_STIFFNESS = 7.0  # per second, of a critically damped spring
_STIFFENING = 1.5  # per second squared
_SETTLING = np.array([0.15, 0.3, 0.5, 0.75, 1, 1.4, 1.9, 2.5, 3.2, 4, 5, 6.5, 8, 10])  # in time constants
_SACCADE = np.linspace(0.0, 1.0, 5)


@dataclass(frozen=True)
class LookSettings(Settings):
    look_timeout: float = setting(
        2.0, "Seconds without a `look_at` point until the target is let go.", between=(0.1, 3600), live=True
    )
    look_head_share: float = setting(
        0.8, "The share of a turn that the head takes over from the eyes.", between=(0, 1), live=True
    )
    look_head_speed: float = setting(
        2.0, "The head's top speed in rad/s, in a neutral mood.", between=(0.1, 10), live=True
    )
    look_max_yaw: float = setting(1.0, "How far the head turns for a target, in radians.", between=(0, 1.2), live=True)
    look_max_pitch: float = setting(0.5, "How far it nods for one.", between=(0, 0.7), live=True)
    lid_follow: float = setting(1.0, "How much the lids follow the eyes up and down.", between=(0, 2), live=True)


@dataclass(frozen=True)
class _Turn:
    """Angles are (yaw, pitch) in the frame of the head's base."""

    start: float
    gaze_from: Floats
    gaze_to: Floats
    saccade_s: float
    head_from: Floats
    head_velocity: Floats
    head_to: Floats
    stiffness: float
    let_go_at: float

    def at(self, elapsed: Floats) -> tuple[Floats, Floats, Floats]:
        """The gaze, the head and the head's velocity, a row for each time."""
        t = elapsed[:, None]
        done = np.minimum(t / self.saccade_s, 1.0)
        gaze = self.gaze_from + (self.gaze_to - self.gaze_from) * done * done * (3 - 2 * done)
        gap = self.head_from - self.head_to
        drive, fading = self.head_velocity + self.stiffness * gap, np.exp(-self.stiffness * t)
        velocity = (self.head_velocity - self.stiffness * drive * t) * fading
        return gaze, self.head_to + (gap + drive * t) * fading, velocity


class LookAt:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._eye_limits = np.array([body.reach["eye_yaw"], body.reach["eye_pitch"]]).T
        self._turn: _Turn | None = None
        self._found_at = 0.0

    def look(
        self, point: Sequence[float], now: float, settings: LookSettings, head_speed: float = 1.0
    ) -> list[Request]:
        """`point` is in metres from between the eyes: x ahead of the head at rest, y to its left, z up."""
        gaze, head, velocity = self._present(now)
        target = _direction(point)
        if self._turn is None or now > self._turn.let_go_at:
            self._found_at = now
        if abs(target[0]) > _BEHIND_RAD and target[0] * gaze[0] < 0:
            target[0] = -target[0]  # a target behind the head must not swing it from side to side
        lowest, highest = np.array([self._body.reach["head_yaw"], self._body.reach["head_pitch"]]).T
        most = np.array([settings.look_max_yaw, settings.look_max_pitch])
        lowest, highest = np.maximum(lowest, -most), np.minimum(highest, most)
        # The head takes its share, and more where the eyes could not do the rest.
        wanted = np.clip(target * settings.look_head_share, target - self._eye_limits[1], target - self._eye_limits[0])
        head_to = np.clip(wanted, lowest, highest)
        target = np.clip(target, head_to + 1.3 * self._eye_limits[0], head_to + 1.3 * self._eye_limits[1])

        top_speed = min(settings.look_head_speed * head_speed, 1.0 / (self._body.neck_turn_s or 1e-9))
        distance = math.dist(head_to, head)
        stiffness = _HEAD_STIFFNESS * head_speed
        if distance:  # from rest, such a spring's top speed is stiffness * distance / e
            stiffness = min(stiffness, top_speed * math.e / distance)
        if self._turn and now > self._found_at:  # or it would stiffen, and speed up, as the distance shrinks
            stiffness = min(stiffness, self._turn.stiffness + _STIFFENING * (now - self._turn.start))
        saccade_s = saccade_duration_s(math.dist(target, gaze))
        times = np.unique(
            np.round(np.concatenate((_SACCADE * saccade_s, _SACCADE * _TAKE_HEAD_S, _SETTLING / stiffness)), 3)
        )
        times = times[: np.searchsorted(times, max(settings.look_timeout, saccade_s)) + 1]
        hold = max(settings.look_timeout - times[-1], 0.0)
        self._turn = _Turn(now, gaze, target, saccade_s, head, velocity, head_to, stiffness, now + times[-1] + hold)

        gazes, heads, _ = self._turn.at(times)
        heads = np.clip(heads, lowest, highest)
        eyes = np.clip(_relative(gazes, heads), *self._eye_limits)
        # While the request's weight still rises, the head is asked for that much more, and so keeps to the plan.
        taken = np.clip((times + now - self._found_at) / _TAKE_HEAD_S, 0.02, 1.0)[:, None]
        heads = np.clip(heads / (taken * taken * (3 - 2 * taken)), lowest, highest)
        parts = (
            (("eye_yaw", "eye_pitch"), eyes, Mode.OVERRIDE, min(saccade_s, 0.06)),
            (("head_yaw", "head_pitch"), heads, Mode.OVERRIDE, max(self._found_at + _TAKE_HEAD_S - now, 0.02)),
            (LID_NAMES, lids_following(eyes[:, 1], settings.lid_follow), Mode.ADD, 0.1),
        )
        shared = Request(times=times, priority=Priority.GAZE, start=now, hold=hold, release=RELEASE_S)
        return [
            replace(shared, source=source, names=names, values=values.ravel(), mode=mode, attack=attack)
            for source, (names, values, mode, attack) in zip(SOURCES, parts, strict=True)
        ]

    def let_go(self, now: float) -> list[Request]:
        if self._turn:
            self._turn = replace(self._turn, let_go_at=min(now, self._turn.let_go_at))
        return [Request(source, mode=Mode.CANCEL) for source in SOURCES]

    def _present(self, now: float) -> tuple[Floats, Floats, Floats]:
        """Where this source last aimed, without the fade: the arbiter carries a fading weight on by itself."""
        turn = self._turn
        if turn is None or not turn.start <= now < turn.let_go_at + RELEASE_S:
            return np.zeros(2), np.zeros(2), np.zeros(2)
        gaze, head, velocity = turn.at(np.array([now - turn.start]))
        return gaze[0], head[0], velocity[0]


def _direction(point: Sequence[float]) -> Floats:
    x, y, z = point
    if not _NEAREST_M <= math.hypot(x, y, z) < math.inf:
        raise HefesError(
            f"the point ({x:g}, {y:g}, {z:g}) is not finite, or lies between the eyes and so has no direction"
        )
    return np.array([math.atan2(y, x), math.atan2(-z, math.hypot(x, y))])


def _relative(gazes: Floats, heads: Floats) -> Floats:
    """The angles of each gaze as seen from a head that has yawed, and then pitched."""
    yaw, pitch, nod = gazes[:, 0] - heads[:, 0], gazes[:, 1], heads[:, 1]
    ahead, left, up = np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), -np.sin(pitch)
    ahead, up = ahead * np.cos(nod) - up * np.sin(nod), ahead * np.sin(nod) + up * np.cos(nod)
    return np.column_stack((np.arctan2(left, ahead), np.arctan2(-up, np.hypot(ahead, left))))
