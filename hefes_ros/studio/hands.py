"""What pages hold on the face: a point of the pad, the editor's pose, and jogged servos.

Each is sent with a short hold and renewed while its page lives, so the face comes free if the page or the studio dies.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hefes_ros.animation.request import Mode, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import ChannelSet
from hefes_ros.robot.calibration import Calibration
from hefes_ros.studio.face import Face

HOLD_S = 1.5
PAD = Request("studio/pad", hold=HOLD_S, release=0.4)
EDITOR = Request("studio/editor", hold=HOLD_S, release=0.4)
_RENEW_S = HOLD_S / 3
_LONGEST_EASE_S = 0.3
_EASE_S_PER_UNIT = 0.4
_SMALLEST_EASED_STEP = 0.04  # a hand's drag is smooth already, and easing would only make it late


@dataclass
class _Grip:
    page: object
    request: Request
    sent_at: float
    arrives_at: float


class Hands:
    """Each thing has one holder: the page that moved it last."""

    def __init__(self, face: Face, channels: ChannelSet, calibration: Calibration | None) -> None:
        self._face, self._channels, self._calibration = face, channels, calibration
        self._grips: dict[str, _Grip] = {}
        self.jogged: dict[str, float] = {}

    def held_by(self, page: object) -> list[str]:
        return [thing for thing, grip in self._grips.items() if grip.page is page]

    def feel(self, page: object, point: Sequence[float], now: float) -> None:
        last = self._grips["pad"].request.affect if "pad" in self._grips else ()
        step = math.dist(point, last) if len(point) == len(last) else math.inf
        self._grip("pad", page, replace(PAD, affect=point), step, now)

    def pose(self, page: object, values: Mapping[str, float], now: float) -> None:
        """As a library expression does, it claims every facial channel, and others only where it sets them."""
        channels = self._channels
        pose = channels.clamp(channels.pose(values))
        claims = {name: float(pose[i]) for i, name in enumerate(channels.names) if channels.facial[i] or pose[i]}
        step = math.inf
        if (grip := self._grips.get("pose")) and grip.request.names == list(claims):
            step = math.dist(grip.request.values, list(claims.values()))
        self._grip("pose", page, replace(EDITOR, names=list(claims), values=list(claims.values())), step, now)

    def jog(self, page: object, positions: Mapping[str, float], now: float) -> None:
        if self._calibration is None:
            raise HefesError("the studio has no calibration, so it knows no servos")
        if self._face.seen.is_estopped:
            raise HefesError("the emergency stop is on")
        servos = [self._calibration.servo(name) for name in positions]
        if dropped := self.jogged.keys() - positions.keys():
            self._face.jog(dict.fromkeys(dropped, 0.0), 0.0)
        self.jogged = {servo.name: min(max(positions[servo.name], servo.lowest), servo.highest) for servo in servos}
        self._grip("jog", page, Request(), 0.0, now)

    def let_go(self, page: object | None = None, things: Sequence[str] = ("pad", "pose", "jog")) -> None:
        """Without a page, whoever holds them."""
        for thing, grip in list(self._grips.items()):
            if thing not in things or page not in (None, grip.page):
                continue
            del self._grips[thing]
            if thing == "pad":  # a cancel would go straight to animation, and could overtake the last point
                self._face.feel(replace(grip.request, attack=0.05, hold=0.0))
            elif thing == "pose":
                self._face.send(Request(EDITOR.source, mode=Mode.CANCEL))
            else:
                self._face.jog(self.jogged, 0.0)
                self.jogged = {}

    def renew(self, now: float) -> None:
        for thing, grip in self._grips.items():
            if now - grip.sent_at >= _RENEW_S:
                grip.request.attack = _LONGEST_EASE_S
                self._send(thing, grip, now)

    def _grip(self, thing: str, page: object, request: Request, step: float, now: float) -> None:
        eased_s = min(step * _EASE_S_PER_UNIT, _LONGEST_EASE_S) if step > _SMALLEST_EASED_STEP else 0.0
        request.attack = max(eased_s, self._grips[thing].arrives_at - now if thing in self._grips else 0.0)
        self._grips[thing] = _Grip(page, request, now, now + request.attack)
        self._send(thing, self._grips[thing], now)

    def _send(self, thing: str, grip: _Grip, now: float) -> None:
        grip.sent_at = now
        if thing == "jog":
            self._face.jog(self.jogged, HOLD_S)
        else:
            (self._face.feel if thing == "pad" else self._face.send)(grip.request)
