"""MPEG-4's ASCII .fap as a recording, and back."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs import visemes
from hefes_ros.facs.channels import STANDARD, Floats, Mask
from hefes_ros.facs.fap_table import ANGLES, fap_table, one_way
from hefes_ros.facs.mpeg4 import ANGLE_UNIT_RAD, EXPRESSIONS, FAP_INDEX, FAPS
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import fap_text
from hefes_ros.formats.fap_text import EXPRESSION, MAX_FRAMES, VISEME, FapText
from hefes_ros.formats.frames import Poses, Reading
from hefes_ros.formats.steady import steady_values

_FULL = 63.0  # of a blend or an intensity
_NOTICED_MM, _NOTICED_RAD, _NOTICED_SHARE = 2.0, 0.02, 0.05
_CHECKED_FRAMES = 200


@dataclass(frozen=True)
class FapRecording(Recording):
    """Keeps the FAPs that its channels were fitted to, so that a .fap written from it loses nothing by the fit."""

    faps: Floats = field(kw_only=True)  # [times, 68]
    stated: Mask = field(kw_only=True)


def read(reading: Reading) -> Recording:
    text = fap_text.read(reading.path, reading.notes)
    times, faps, stated = _times(text, reading), text.rows[:, : len(FAPS)], text.stated.copy()
    stated[:2] = False
    poses, shown = fap_table().to_channels(faps, stated)
    _note_losses(faps, stated, poses, reading)
    own = len(reading.channels) - len(STANDARD)
    poses, shown = np.pad(poses, ((0, 0), (0, own))), np.pad(shown, (0, own))
    if has_named := text.stated[:2].any():
        named, claimed = _named_poses(text, reading)
        poses, shown = np.where(np.abs(named) > np.abs(poses), named, poses), shown | claimed
    if not shown.any():
        raise FileError(reading.path, "sets no FAP that a channel can show")
    names = tuple(np.array(reading.channels.names)[shown].tolist())
    plain = reading.recording(times, Poses(names, poses[:, shown]), text.lines)
    return plain if has_named else FapRecording(**vars(plain), faps=one_way(faps), stated=stated)


def write(recording: Recording, path: Path) -> list[str]:
    """Returns what the format could not hold."""
    notes, table = [], fap_table()
    if isinstance(recording, FapRecording):
        rate, faps = steady_values(recording.times, np.nan_to_num(recording.faps), MAX_FRAMES, slowest=1)
        stated = recording.stated
    else:
        layout = STANDARD.layout(recording.names, ignore_unknown=True)
        rate, values = steady_values(recording.times, np.nan_to_num(recording.values), MAX_FRAMES)
        poses = values @ layout.matrix
        faps, stated = table.to_faps(poses), table.moved_by(layout.claimed)
        if lost := [name for name in recording.names if not STANDARD.knows(name)]:
            notes.append(f"left out, since MPEG-4 has no FAP for them: {', '.join(lost)}")
        notes += _not_told_apart(poses, faps, stated)
    if not stated.any():
        raise HefesError("none of its channels moves a FAP")
    if len(faps) != len(recording.times):
        notes.append(f"sampled at {rate} frames a second, since a .fap has a steady, whole rate")
    if np.isnan(recording.values).any():
        notes.append("gaps became the face at rest, since a .fap cannot mark them")
    fap_text.write(path, rate, faps, stated)
    return notes


def _times(text: FapText, reading: Reading) -> Floats:
    if not 0.01 <= (rate := reading.fps or text.rate) <= 10_000:
        raise FileError(reading.path, f"its header gives {rate:g} frames a second; give the rate with --fps")
    if (np.diff(text.numbers) > 0.0).all():
        return (text.numbers - text.numbers[0]) / rate
    reading.note("its frame numbers do not rise, so the frames were taken in the order in which they stand")
    return np.arange(len(text.numbers)) / rate


def _named_poses(text: FapText, reading: Reading) -> tuple[Floats, Mask]:
    """FAP 1's two visemes and FAP 2's two expressions. A lone number names one at full strength."""
    channels, rows = reading.channels, text.rows
    poses, claimed = np.zeros((len(rows), len(channels))), np.zeros(len(channels), dtype=bool)

    def whole(values: Floats, what: str, highest: float) -> np.ndarray:
        if len(wrong := np.flatnonzero((values < 0) | (values > highest))):
            cause = f"{what} {values[wrong[0]]:g} is outside 0..{highest:g}"
            raise FileError(reading.path, cause, f"line {text.lines[wrong[0]]}")
        return np.rint(values).astype(int)

    if text.stated[1]:
        first, strength, second, other_strength = rows[:, EXPRESSION].T[:4]
        for numbers, strengths in ((first + rows[:, 1], strength + _FULL * (rows[:, 1] > 0)), (second, other_strength)):
            chosen = whole(numbers, "the expression", len(EXPRESSIONS) - 1)
            shares = whole(strengths, "the intensity", _FULL) / _FULL
            for number in np.unique(chosen[chosen > 0]):
                pose = reading.expression_pose(EXPRESSIONS[number].replace("joy", "happiness"))
                poses += np.outer(shares * (chosen == number), pose)
        poses, claimed = channels.clamp(poses), channels.facial | poses.any(axis=0)
    if text.stated[0]:
        first, second, blend = rows[:, VISEME].T[:3]
        shares = (whole(blend, "the blend", _FULL) / _FULL + (rows[:, 0] > 0))[:, None]
        one, other = (whole(each, "the viseme", len(visemes.POSES) - 1) for each in (first + rows[:, 0], second))
        lips = [channels.index[name] for name in visemes.SPEECH_CHANNELS]
        claimed[lips] = True
        # As in speech, a viseme takes the lips and the jaw from the expression, or they could not close.
        spoken = shares * (one > 0)[:, None] + (1.0 - shares) * (other > 0)[:, None]
        poses[:, lips] = (1.0 - spoken) * poses[:, lips] + shares * visemes.POSES[one]
        poses[:, lips] += (1.0 - shares) * visemes.POSES[other]
    if rows[:, [VISEME.stop - 1, EXPRESSION.stop - 1]].any():
        reading.note("it defines visemes or expressions of its own; ours were used in their place")
    return poses, claimed


def _note_losses(faps: Floats, stated: Mask, poses: Floats, reading: Reading) -> None:
    table, names = fap_table(), np.array([fap.name for fap in FAPS])
    is_carried = table.moved_by(np.ones(len(STANDARD), dtype=bool))
    if (lost := stated & ~is_carried & faps.any(axis=0)).any():
        reading.note(f"no channel shows {', '.join(names[lost])}")
    if (backwards := (one_way(faps) != faps).any(axis=0)).any():
        reading.note(f"negative values were taken as 0, as MPEG-4 allows none for {', '.join(names[backwards])}")
    for eyes in ([FAP_INDEX[name] for name in pair] for pair in ANGLES.values() if len(pair) == 2):
        if stated[eyes].all() and np.ptp(faps[:, eyes], axis=1).max() * ANGLE_UNIT_RAD > _NOTICED_RAD:
            reading.note("the eyes look in different directions; the channels hold their mean")
    rows = _telling_rows(faps)
    off_mm = np.abs(table.to_faps(STANDARD.clamp(poses[rows])) - one_way(faps[rows])).max(axis=0) * table.step_mm
    if worst := [index for index in np.argsort(-off_mm * stated)[:4] if stated[index] and off_mm[index] > _NOTICED_MM]:
        listed = ", ".join(f"{names[index]} ({off_mm[index]:.0f} mm)" for index in worst)
        reading.note(f"action units only come near its FAPs; they are furthest from {listed}")


def _not_told_apart(poses: Floats, faps: Floats, stated: Mask) -> list[str]:
    """Reads some frames back, to name the channels that do not return."""
    rows = _telling_rows(poses)
    short = (np.abs(poses[rows]) - np.abs(fap_table().to_channels(np.rint(faps[rows]), stated)[0])).max(axis=0)
    listed = [f"{name} (by {by:.2f})" for name, by in zip(STANDARD.names, short, strict=True) if by > _NOTICED_SHARE]
    return [f"read back, these fall short, since FAPs cannot tell them apart: {', '.join(listed)}"] if listed else []


def _telling_rows(values: Floats) -> np.ndarray:
    """Each column's extremes, and an even spread."""
    spread = np.arange(0, len(values), len(values) // _CHECKED_FRAMES + 1)
    return np.unique(np.r_[values.argmax(axis=0), values.argmin(axis=0), spread])
