"""Where each servo should be: the action units or a jog, within every limit that does not concern speed."""

import math
from collections.abc import Sequence

import numpy as np
from numpy import maximum, minimum

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.robot.calibration import Calibration

EXTREME = 0.95  # of the way from neutral to a limit
BACKED_OFF = 0.9
MAX_NAMES = 1024
MAX_JOG_HOLD_S = 60.0


class Goals:
    def __init__(self, calibration: Calibration) -> None:
        self._calibration, self._channels = calibration, calibration.channels
        self._mapping = mapping = calibration.mapping
        servos = calibration.servos
        self._dead_bands = np.array([servo.dead_band for servo in servos])
        self._has_dead_band = bool(self._dead_bands.any())
        self._extreme_times_s = np.array([servo.extreme_time_s for servo in servos])
        self._strain_s = np.zeros(len(servos))
        self.is_backed_off = np.zeros(len(servos), dtype=bool)
        self._lowest, self._highest = mapping.lowest, mapping.highest
        self._jogs: dict[int, tuple[float, float]] = {}  # position and expiry
        self._names: Sequence[str] = ()
        self._layout = self._channels.layout(()).matrix
        self._mapped = self._asked = self._accepted = self._reviewed = self.positions = mapping.neutral
        self._has_wavered = np.zeros(len(servos), dtype=bool)

    def follow(self, names: Sequence[str], values: Sequence[float]) -> None:
        """A frame is taken whole or refused whole. Channels that it leaves out are at rest."""
        if len(names) != len(values):
            raise HefesError(f"it has {len(names)} names but {len(values)} values")
        if not math.isfinite(sum(values)):
            raise HefesError("it has a value that is not a finite number")
        if names != self._names:
            if len(names) > MAX_NAMES:
                raise HefesError(f"it passes the limit of {MAX_NAMES} channels")
            self._names, self._layout = names, self._channels.layout(names, ignore_unknown=True).matrix
        self._mapped = self._mapping.unlimited(self._channels.clamp(np.array(values, float).dot(self._layout)))
        self._update()

    def rest(self, drop_jogs: bool) -> None:
        self._mapped = self._mapping.neutral
        if drop_jogs:
            self._jogs.clear()
        self._update(exactly=True)

    def jog(self, names: Sequence[str], positions: Sequence[float], hold_s: float, now: float) -> Mask:
        """Returns the servos named."""
        if hold_s and len(names) != len(positions):
            raise HefesError(f"it has {len(names)} names but {len(positions)} positions")
        if not all(map(math.isfinite, positions)):
            raise HefesError("it has a position that is not a finite number")
        if not 0 <= hold_s <= MAX_JOG_HOLD_S:
            raise HefesError(f"its hold of {hold_s:g} s is outside 0..{MAX_JOG_HOLD_S:g}")
        indices = [self._calibration.index[self._calibration.servo(name).name] for name in names]
        for place, index in enumerate(indices):
            if hold_s:
                self._jogs[index] = positions[place], now + hold_s
            else:
                self._jogs.pop(index, None)
        self._update(exactly=True)
        return self._mask(indices)

    def expire_jogs(self, now: float) -> Mask | None:
        if not (ended := [index for index, (_, expiry) in self._jogs.items() if now >= expiry]):
            return None
        for index in ended:
            del self._jogs[index]
        self._update(exactly=True)
        return self._mask(ended)

    def note_wavering(self) -> None:
        """After each frame, once its bytes are out."""
        if self._has_dead_band:
            self._has_wavered |= self._asked != self._reviewed

    def review(self, positions: Floats, is_powered: Mask, dt_s: float) -> bool:
        """A few times a second: ends the dead band of targets that hold still, and times the extremes.

        Returns whether any goal has changed.
        """
        mapping, before = self._mapping, self.positions
        self._accepted = np.where(self._has_wavered, self._accepted, self._asked)
        self._reviewed, self._has_wavered[:] = self._asked, False
        is_strained = self._is_past(positions, EXTREME) & is_powered
        # The time runs back while a servo is eased, so a brief dip does not start it afresh.
        is_held_off = self.is_backed_off & self._is_past(self._wanted(), BACKED_OFF)
        change_s = np.where(is_strained, dt_s, np.where(is_held_off, 0.0, -dt_s))
        self._strain_s = np.clip(self._strain_s + change_s, 0.0, self._extreme_times_s)
        self.is_backed_off = self._strain_s >= self._extreme_times_s * np.where(self.is_backed_off, 0.5, 1.0)
        self._lowest = np.where(self.is_backed_off, self._towards(mapping.lowest, BACKED_OFF), mapping.lowest)
        self._highest = np.where(self.is_backed_off, self._towards(mapping.highest, BACKED_OFF), mapping.highest)
        self._accepted = np.clip(self._accepted, self._lowest, self._highest)
        self._update()
        return not np.array_equal(before, self.positions)

    def _wanted(self) -> Floats:
        if not self._jogs:
            return self._mapped
        wanted = self._mapped.copy()
        wanted[list(self._jogs)] = [position for position, _ in self._jogs.values()]
        return wanted

    def _update(self, exactly: bool = False) -> None:
        self._asked = asked = minimum(maximum(self._wanted(), self._lowest), self._highest)
        if self._has_dead_band and not exactly:
            asked = np.where(abs(asked - self._accepted) >= self._dead_bands, asked, self._accepted)
        self._accepted = self.positions = asked
        if self._calibration.opposing:
            self.positions = asked.copy()
            self._calibration.oppositions.share(self.positions)

    def _towards(self, limits: Floats, share: float) -> Floats:
        return self._mapping.neutral + (limits - self._mapping.neutral) * share

    def _is_past(self, positions: Floats, share: float) -> Mask:
        lowest, highest = self._mapping.lowest, self._mapping.highest
        inside = np.clip(positions, self._towards(lowest, share), self._towards(highest, share))
        return np.abs(np.clip(positions, lowest, highest) - inside) > (highest - lowest) * 1e-6

    def _mask(self, indices: list[int]) -> Mask:
        mask = np.zeros(len(self.positions), dtype=bool)
        mask[indices] = True
        return mask
