"""A take of facial markers as a recording: head pose, action units and FAPs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import typed_path
from hefes_ros.facs.channels import STANDARD, Floats, Mask
from hefes_ros.facs.mpeg4 import ANGLE_UNIT_RAD, FAP_INDEX, FAPS, FEATURE_POINTS
from hefes_ros.formats.fap import FapRecording
from hefes_ros.formats.frames import Poses, Reading, read_head
from hefes_ros.formats.mocap import cleaning, marker_files
from hefes_ros.formats.mocap.face_fit import FaceFit, MarkerSet
from hefes_ros.formats.mocap.markers import MarkerFile
from hefes_ros.formats.mocap.naming import HEAD, LEAST_ON_FACE, MarkerSettings, placed, read_settings
from hefes_ros.formats.mocap.neutral import WINDOW_S, find_neutral
from hefes_ros.formats.table import seconds

_HEAD_ANGLES = ("head_yaw", "head_pitch", "head_roll")
_HEAD_COLUMNS = [STANDARD.index[name] for name in _HEAD_ANGLES]
_NOT_SKIN = ("3.5", "3.6", "7.1")  # the pupils and the spine
_MISPLACED_MM = 30.0
_FITTED_RATE = 50  # smoothed markers hold nothing quicker, so poses between such frames are interpolated
_BLOCK = 8192


def read(file: MarkerFile, reading: Reading) -> FapRecording:
    settings = read_settings(reading)
    take = _StillTake(file, settings, reading)
    positions, markers = take.positions, take.markers
    seen = take.mend(positions)
    neutral, upright = _neutral(take, seen, settings, reading)
    gains = markers.fapu_gains(neutral)
    positions -= neutral
    positions *= gains
    fit = FaceFit(markers, neutral, gains)
    stride = max(int(min(take.rate / _FITTED_RATE, take.rate * settings.smoothing / 5)), 1)
    poses, faps, nudges = _fitted(fit, positions.reshape(len(positions), -1), seen, stride, reading)
    poses[:, _HEAD_COLUMNS] = take.head_angles(nudges, upright)
    faps[:, [FAP_INDEX[name] for name in _HEAD_ANGLES]] = poses[:, _HEAD_COLUMNS] / ANGLE_UNIT_RAD

    shown = markers.shows(np.count_nonzero(seen, axis=0) > 0)
    if hidden := [name for name, is_hidden in zip(STANDARD.names, STANDARD.facial & ~shown, strict=True) if is_hidden]:
        reading.note(f"no marker shows {', '.join(hidden)}")
    shown[_HEAD_COLUMNS] = True
    names, frames = tuple(np.array(STANDARD.names)[shown].tolist()), np.arange(len(poses))
    times = frames / take.rate
    del take, positions  # an hour of them takes 150 MB, and so does each copy of the poses
    poses = poses[:, shown]
    plain = reading.recording(times, Poses(names, poses), frames, "frame")
    return FapRecording(**vars(plain), faps=faps, stated=fit.stated(shown))


class _StillTake:
    """The markers without the head's motion, in the default head's axes, on a face scaled to its size."""

    def __init__(self, file: MarkerFile, settings: MarkerSettings, reading: Reading) -> None:
        self._settings, self._reading = settings, reading
        names = file.names()
        places = {index: place for index, place in placed(names, settings, reading).items() if place not in _NOT_SKIN}
        take = file.take(list(places), reading)
        shape = cleaning.usual_shape(take.positions, MarkerSet(list(places.values())).stillness)
        is_used = ~np.isnan(shape[:, 0])
        if unseen := [quoted(names[index]) for index, used in zip(places, is_used, strict=True) if not used]:
            reading.note(f"markers that are never seen: {', '.join(unseen)}")
        places = {index: place for (index, place), used in zip(places.items(), is_used, strict=True) if used}
        if sum(place != HEAD for place in places.values()) < LEAST_ON_FACE:
            raise FileError(file.path, f"fewer than {LEAST_ON_FACE} of its markers on the face are ever seen")
        self.rate, self.names, self.markers = (
            take.rate,
            [names[index] for index in places],
            MarkerSet([*places.values()]),
        )
        self._matrix, self._offset, misses = self.markers.placing(shape[is_used])
        self._check_places(misses, shape[is_used])
        self._shape = shape[is_used] @ self._matrix + self._offset
        self.positions = take.positions if is_used.all() else take.positions[:, is_used]
        self._turns = self.stabilise(self.positions)

    def stabilise(self, positions: np.ndarray) -> Floats:
        """In place."""
        for start in range(0, len(positions), _BLOCK):
            positions[start : start + _BLOCK] = positions[start : start + _BLOCK] @ self._matrix
        turns, dropped = cleaning.stabilise(positions, self._shape, self.markers.stillness, self.markers.reach_mm)
        if dropped:
            self._reading.note(f"{dropped:,} positions lay where that marker cannot be, and were taken as gaps")
        return turns

    def mend(self, positions: np.ndarray) -> Mask:
        """Fills gaps and smooths, in place. Returns [frames, markers]: where each is known."""
        lost = np.count_nonzero(np.isnan(positions[..., 0]))
        seen = np.column_stack([self._mended(positions[:, index]) for index in range(positions.shape[1])])
        if lost:
            left = seen.size - np.count_nonzero(seen)
            longer = (
                f"; {left:,} lie in gaps of over {self._settings.longest_gap:g} s, and stay unknown" if left else ""
            )
            self._reading.note(f"{lost - left:,} of {seen.size:,} positions were missing and were filled in{longer}")
        return seen

    def head_angles(self, nudges: Floats, upright: slice) -> Floats:
        """From how the head usually stands during the `upright` frames. `nudges` are what the face's fit adds."""
        turns = self._turns.reshape(-1, 9)
        known = self._mended(turns) & ~np.isnan(nudges[:, 0])
        usual = np.median(turns[upright][known[upright]] if known[upright].any() else turns, axis=0)
        angles = np.full((len(turns), 3), np.nan)
        if known.any():
            zero, moving = (
                Rotation.from_matrix(nearest_turn(each.reshape(-1, 3, 3))) for each in (usual, turns[known])
            )
            angles[known] = (zero[0].inv() * moving * Rotation.from_rotvec(nudges[known])).as_euler("YXZ")
        return angles

    def _mended(self, values: np.ndarray) -> Mask:
        known = cleaning.bridge(values, round(self._settings.longest_gap * self.rate))
        cleaning.smooth(values, self._settings.smoothing, self.rate)
        return known

    def _check_places(self, misses: Floats, shape: Floats) -> None:
        spread = np.linalg.svd(np.diff(shape[self.markers.on_face], axis=0), compute_uv=False)
        if spread[1] <= 1e-3 * spread[0]:
            raise FileError(self._reading.path, "its markers on the face lie in a line, so the face cannot be placed")
        if misses[worst := misses.argmax()] > _MISPLACED_MM:
            point = FEATURE_POINTS[self.markers.places[worst]]
            cause = f"{quoted(self.names[worst])} lies about {misses[worst]:.0f} mm from point {point.name}"
            raise FileError(self._reading.path, f"{cause} ({point.description}); say with --markers where it sits")
        if np.linalg.det(self._matrix) < 0.0:
            self._reading.note("its axes are left-handed, or its names' sides are swapped; the names were believed")
        if np.count_nonzero(self.markers.reach_mm < 10.0) < 3:
            self._reading.note("it has under three reference markers, so the face itself gave the head's motion")


def _neutral(take: _StillTake, seen: Mask, settings: MarkerSettings, reading: Reading) -> tuple[Floats, slice]:
    """The face at rest, and the frames in which the head counts as upright."""
    if not (given := reading.neutral or settings.neutral):
        neutral, time = find_neutral(take.positions, seen, take.rate, take.markers)
        reading.note(f"the face at {time:.1f} s was taken as neutral; --neutral gives another")
        return neutral, slice(None)
    if (path := typed_path(given)).is_file():
        return _from_file(path, take, reading), slice(None)
    try:
        time = seconds(given)
    except HefesError:
        raise HefesError(f"--neutral {quoted(given)} is neither a time in seconds nor a file") from None
    if not 0.0 <= time <= len(seen) / take.rate:
        raise FileError(reading.path, f"lasts {len(seen) / take.rate:.2f} s, so --neutral {time:g} lies outside it")
    middle, half = min(round(time * take.rate), len(seen) - 1), round(WINDOW_S / 2 * take.rate)
    frames = slice(max(middle - half, 0), middle + half + 1)
    _check_seen(reading.path, take.names, seen[frames].any(axis=0), f"at {time:g} s; choose another --neutral")
    return take.positions[frames].mean(axis=0, dtype=float), frames


def _from_file(path: Path, take: _StillTake, reading: Reading) -> Floats:
    if not (file := marker_files.recognised(path, read_head(path))):
        raise FileError(path, "holds no markers, so it cannot give the neutral face")
    names = list(file.names())
    _check_seen(path, take.names, np.isin(take.names, names), "in it")
    positions = file.take([names.index(name) for name in take.names], replace(reading, path=path, fps=1.0)).positions
    take.stabilise(positions)
    _check_seen(path, take.names, ~np.isnan(positions[..., 0]).all(axis=0), "in it, or not where the take has it")
    return np.nanmedian(positions, axis=0).astype(float)


def _check_seen(path: Path, names: Sequence[str], is_seen: ArrayLike, where: str) -> None:
    if not np.all(is_seen):
        raise FileError(path, f"the marker {quoted(names[int(np.argmin(is_seen))])} is not seen {where}")


def _fitted(
    fit: FaceFit, readings: np.ndarray, seen: Mask, stride: int, reading: Reading
) -> tuple[Floats, Floats, Floats]:
    """Poses, FAPs and the head's small turns. Frames that lack the same markers are fitted together."""
    poses, nudges = np.full((len(seen), len(STANDARD)), np.nan), np.full((len(seen), 3), np.nan)
    faps = np.zeros((len(seen), len(FAPS)))
    starts = np.flatnonzero(np.append(True, (seen[1:] != seen[:-1]).any(axis=1)))
    kinds, kind_of_run = np.unique(seen[starts], axis=0, return_inverse=True)
    kind_of_frame = np.repeat(kind_of_run.ravel(), np.diff(starts, append=len(seen)))
    groups = np.split(np.argsort(kind_of_frame, kind="stable"), np.cumsum(np.bincount(kind_of_frame))[:-1])
    usable = [(kind, rows) for kind, rows in zip(kinds, groups, strict=True) if kind.sum() >= LEAST_ON_FACE]
    if not usable:
        raise FileError(reading.path, f"no frame has {LEAST_ON_FACE} markers")
    kind, rows = max(usable, key=lambda group: group[0].sum() ** 2 * len(group[1]))
    misfit = fit.inverse(kind).suited_to(readings[rows[:: len(rows) // _BLOCK + 1]].astype(float)).misfit
    for kind, rows in usable:
        inverse = fit.inverse(kind, misfit)
        for block in np.array_split(rows, len(rows) // _BLOCK + 1):
            own = readings[block].astype(float)
            breaks = np.diff(block, prepend=-2, append=-2) != 1
            fitted = (block % stride == 0) | breaks[:-1] | breaks[1:]
            found = np.column_stack([np.interp(block, block[fitted], each) for each in inverse.poses(own[fitted]).T])
            nudges[block], remainder = fit.remainder(own, found, kind)
            faps[block], poses[block] = fit.faps(found, remainder), np.where(inverse.shown, found, np.nan)
    return poses, faps, nudges
