"""The face in the terms of the page: what it is made of, and how it stands now."""

import math
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from hefes_ros.animation.request import Mode, Priority
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.drivers import MICROSECONDS
from hefes_ros.robot.inverse import ServoPose
from hefes_ros.studio.face import Seen

SILENCE_S = 2.0
_STALE_PULSES_S = 0.7


class Reports:
    def __init__(self, seen: Seen, calibration: Calibration | None, name: str) -> None:
        self._seen, self._calibration = seen, calibration
        self.channels = calibration.channels if calibration else STANDARD
        self._library: tuple[object, list[dict[str, Any]]] = (None, [])
        self._shown = lru_cache(maxsize=4)(self._pose_of)
        self.setup = {
            "name": name,
            "channels": [vars(channel) for channel in self.channels.channels],
            "robot": calibration.name if calibration else None,
            "servos": [
                {"name": s.name, "lowest": s.lowest, "highest": s.highest, "neutral": s.neutral, "unit": s.unit.name}
                for s in (calibration.servos if calibration else ())
            ],
            "priorities": {priority.name.lower(): int(priority) for priority in Priority},
            "modes": [mode.name.lower() for mode in Mode],
        }

    def library(self) -> list[dict[str, Any]]:
        expressions, builtin = self._seen.expressions, self._seen.builtin
        if (expressions, builtin) != self._library[0]:
            entries = [
                {
                    "name": name,
                    "description": expression.description,
                    "affect": expression.affect,
                    "builtin": name in builtin,
                    "pose": self.named(expression.claim(self.channels)[0]),
                }
                for name, expression in expressions.items()
            ]
            self._library = (expressions, builtin), entries
        return self._library[1]

    def pose(self, now: float) -> dict[str, float] | None:
        """None while animation is silent."""
        if now - self._seen.pose_at > SILENCE_S:
            return None
        known = self.channels.index
        pairs = zip(*self._seen.pose, strict=False)
        return {name: round(value, 4) for name, value in pairs if name in known and 5e-5 < abs(value) < math.inf}

    def standing(self) -> dict[str, Any]:
        owners, sources, affect = self._seen.standing
        point = [round(axis, 3) for axis in affect if math.isfinite(axis)]
        return {"owners": owners, "sources": [source._asdict() for source in sources], "affect": point}

    def robot(self, now: float) -> dict[str, Any]:
        seen = self._seen
        if not self._robot_answers(now):
            return {"answers": False, "estopped": None, "state": "", "faults": []}
        faults = [fault._asdict() for fault in seen.faults]
        return {"answers": True, "estopped": seen.is_estopped, "state": seen.robot_state, "faults": faults}

    def servos(self, jogged: Mapping[str, float], now: float) -> dict[str, Any]:
        """Pulses as the robot reports them, None for those that are off; the rest as the calibration predicts."""
        if self._calibration is None:
            return {"positions": [], "predicted": []}
        asked = self._calibration.positions(self.channels.pose(self.pose(now) or {})) | dict(jogged)
        pulses = self._seen.pulses if now - self._seen.pulses_at < _STALE_PULSES_S else {}
        answers = self._robot_answers(now)
        predicted = [not (answers and servo.unit is MICROSECONDS) for servo in self._calibration.servos]
        positions = [asked[name] if guess else pulses.get(name) for name, guess in zip(asked, predicted, strict=True)]
        return {"positions": [p if p is None else round(p, 3) for p in positions], "predicted": predicted}

    def shown_by(self, positions: list[float | None], likely: Mapping[str, float]) -> dict[str, float]:
        """The pose that servo positions amount to. A servo that is off counts as at neutral."""
        return self._shown(tuple(positions), frozenset(name for name, value in likely.items() if abs(value) > 0.02))

    def named(self, pose: Floats) -> dict[str, float]:
        return {self.channels.names[index]: round(float(pose[index]), 4) for index in np.flatnonzero(pose)}

    def _pose_of(self, positions: tuple[float | None, ...], likely: frozenset[str]) -> dict[str, float]:
        if self._calibration is None:
            return {}
        known = np.array(positions, dtype=float)
        pose = self._inverse.pose(np.where(np.isnan(known), self._calibration.mapping.neutral, known), likely)
        return self.named(self.channels.clamp(pose))

    @cached_property
    def _inverse(self) -> ServoPose:
        assert self._calibration
        return ServoPose(self._calibration)

    def _robot_answers(self, now: float) -> bool:
        return now - max(self._seen.robot_at, self._seen.pulses_at) < SILENCE_S
