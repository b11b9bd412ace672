"""The Behavioral Cartesian Space: the face's manner as a function of valence and arousal."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hefes_ros.base.files import config_file
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.morphing.radial import RadialInterpolator

VERSION = 1
MAX_ANCHORS = 1000


class Manner(NamedTuple):
    """config/behavior.yaml gives the units."""

    blink_rate: float
    glance_rate: float
    glance_size: float
    head_speed: float
    head_motion: float
    micro_motion: float
    head_pitch: float
    head_roll: float
    eye_pitch: float


_LOWEST = Manner(0, 0, 0, 0.1, 0, 0, -0.5, -0.5, -0.4)
_HIGHEST = Manner(80, 240, 0.4, 4, 0.2, 0.5, 0.5, 0.5, 0.4)


class BehavioralSpace:
    def __init__(self, path: Path | None = None) -> None:
        """A user's file may leave neutral values out; the shipped ones then hold."""
        fields = read_yaml(path or config_file("behavior.yaml")).versioned_fields(
            VERSION, optional=("neutral", "anchors")
        )
        given = _values(fields["neutral"].fields(optional=Manner._fields)) if "neutral" in fields else {}
        self.neutral: Manner = BehavioralSpace().neutral._replace(**given) if path else Manner(**given)
        entries = fields["anchors"].entries() if "anchors" in fields else {}
        if len(entries) > MAX_ANCHORS:
            raise fields["anchors"].error(f"passes the limit of {MAX_ANCHORS} anchors")
        points, manners = [], []
        for entry in entries.values():
            anchor = entry.fields(required=("valence", "arousal"), optional=Manner._fields)
            points.append([anchor.pop("valence").number(-1, 1), anchor.pop("arousal").number(-1, 1)])
            if not any(points[-1]):
                raise entry.error("lies at the origin, whose values belong under 'neutral'")
            manners.append(self.neutral._replace(**_values(anchor)))
        differences = np.array(manners).reshape(-1, len(Manner._fields)) - self.neutral
        self._difference_at = RadialInterpolator(np.array(points).reshape(-1, 2), differences)

    def manner(self, valence: float, arousal: float) -> Manner:
        return Manner(*(self._difference_at((valence, arousal)) + self.neutral).tolist())


def _values(fields: dict[str, Field]) -> dict[str, float]:
    return {name: field.number(getattr(_LOWEST, name), getattr(_HIGHEST, name)) for name, field in fields.items()}
