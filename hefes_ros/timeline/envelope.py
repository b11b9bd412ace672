"""A clip's envelope: any sequence of phases, as the attack, keyframes, hold and release of one request."""

from collections.abc import Mapping
from dataclasses import dataclass

from hefes_ros.animation.motion import MAX_PHASE_S
from hefes_ros.animation.request import Request
from hefes_ros.base.yaml_file import Field

MAX_PHASES = 200
KEYS = ("attack", "hold", "release", "envelope")
_PHASES = ("attack", "decay", "hold", "sustain", "release")
_STEP_S = 0.001


@dataclass(frozen=True)
class Envelope:
    attack: float
    release: float
    hold: float | None  # None: open, until the next clip of its kind or the timeline's end
    times: tuple[float, ...] = ()
    levels: tuple[float, ...] = (1.0,)

    def applied(self, request: Request) -> Request:
        request.attack, request.release, request.times = self.attack, self.release, self.times
        request.hold = -1.0 if self.hold is None else self.hold
        request.values = [level * value for level in self.levels for value in request.values]
        return request


def seconds(fields: Mapping[str, Field], key: str, default: float) -> float:
    return fields[key].number(0, MAX_PHASE_S) if key in fields else default


def read_envelope(fields: Mapping[str, Field]) -> Envelope:
    if "envelope" not in fields:
        hold = seconds(fields, "hold", 0.0) if "hold" in fields else None
        return Envelope(seconds(fields, "attack", 0.3), seconds(fields, "release", 0.3), hold)
    if clashing := [key for key in KEYS[:3] if key in fields]:
        raise fields[clashing[0]].error("belongs inside 'envelope', since this clip has one")
    elements = fields["envelope"].elements()
    if not 1 <= len(elements) <= MAX_PHASES:
        raise fields["envelope"].error(f"takes 1 to {MAX_PHASES} phases")
    phases = [_phase(element) for element in elements]
    if phases[0][0] != "attack":
        raise elements[0].error("an envelope begins with an attack")
    release = phases.pop()[1] if phases[-1][0] == "release" else 0.3
    # The first attack is the weight's, so that the clip rises out of whatever the face shows. The rest scale its pose.
    (_, attack, level), *others = phases
    times, levels = [0.0, max(attack, _STEP_S)], [level, level]
    for kind, duration, goal in others:
        times.append(times[-1] + max(duration, _STEP_S))
        levels.append(levels[-1] if kind in ("hold", "sustain") else goal)
    return Envelope(attack, release, 0.0, (*times, times[-1] + _STEP_S), (*levels, levels[-1]))


def _phase(element: Field) -> tuple[str, float, float]:
    """Its kind, its seconds and the level at which it ends."""
    fields = element.fields(optional=(*_PHASES, "to"))
    kinds = [kind for kind in _PHASES if kind in fields]
    if len(kinds) != 1:
        raise element.error(f"a phase is one of {', '.join(_PHASES)} with its seconds, as in {{decay: 0.4, to: 0.6}}")
    if kinds[0] == "decay" and "to" not in fields:
        raise element.error("a decay needs the level that it falls to, as in {decay: 0.4, to: 0.6}")
    if kinds[0] not in ("attack", "decay") and "to" in fields:
        raise fields["to"].error("only an attack or a decay goes to a level")
    level = fields["to"].number(0, 1) if "to" in fields else float(kinds[0] == "attack")
    return kinds[0], seconds(fields, kinds[0], 0.0), level
