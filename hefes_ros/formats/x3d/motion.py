"""Reads an X3D scene's animation as a recording. Importing it costs nothing; SciPy waits until a file is read."""

import re

import numpy as np

from hefes_ros.base.errors import FileError, quoted
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.recording import Recording
from hefes_ros.facs.shape_names import choose_shapes, is_known_shape, shape_key
from hefes_ros.formats.frames import Poses, Reading
from hefes_ros.formats.x3d.names import HINGES, LEFT_EYE, RIGHT_EYE, SKULL

_USUAL_RATE = 30.0
# How far the default head's joints turn about x at an intensity of 1
_FULL_TURN_RAD = {"temporomandibular": 0.293, "eyelid_joint": 0.633, "eyebrow_joint": -0.132}


def recognises(head: bytes) -> bool:
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return text.startswith(b"<") and bool(re.search(rb"<(?:!DOCTYPE\s+)?X3D\b", text, re.IGNORECASE))


def read(reading: Reading) -> Recording:
    from hefes_ros.formats.models import reading as models
    from hefes_ros.formats.x3d.scene import Scene
    from hefes_ros.formats.x3d.tracks import sample

    source = models.Reading(reading.path)
    times, tracks = sample(Scene(source.content(reading.path), source), reading.fps or _USUAL_RATE)
    joints = {name: values for name, values in tracks.items() if values.ndim == 2}
    columns, unknown = _of_shapes({name: values for name, values in tracks.items() if name not in joints}, reading)
    for name, values in _of_joints(joints).items():
        # The lids' part in gaze has displacers too, which say the same as the eyeballs.
        columns[name] = values + (columns.get(name, 0.0) if name.startswith("AU") else 0.0)
    listed = ", ".join(quoted(name, 40) for name in unknown[:12]) + ", ..." * (len(unknown) > 12)
    if not columns:
        cause = f"nothing that moves is named after an action unit: {listed}; put one, such as AU12, in its DEF"
        raise FileError(reading.path, cause)
    for note in (*source.notes, *[f"left out, since they name no action unit: {listed}"] * bool(unknown)):
        reading.note(note)
    names = tuple(sorted(columns, key=reading.channels.index.__getitem__))
    poses = Poses(names, np.column_stack([columns[name] for name in names]))
    return reading.recording(times, poses, np.arange(len(times)) + 1, "frame")


def _of_shapes(shapes: dict[str, Floats], reading: Reading) -> tuple[dict[str, Floats], list[str]]:
    """By channel; and the shapes that stand for none."""
    channels, in_arkit = reading.channels, arkit.to_channels_matrix()
    columns: dict[str, Floats] = {}
    unknown = []
    for name, weights in shapes.items():
        if apples := arkit.shape_name(name):
            gains = in_arkit[arkit.NAMES.index(apples)]
        elif channels.knows(key := shape_key(name)):
            gains = channels.pose({key: 1.0})
        elif not is_known_shape(name) or not (gains := _in_another_vocabulary(name)).any():
            unknown.append(name)
            continue
        for index in np.flatnonzero(gains):
            columns[channels.names[index]] = columns.get(channels.names[index], 0.0) + gains[index] * weights
    return columns, unknown


def _in_another_vocabulary(name: str) -> Floats:
    """The pose that a head would show by this shape alone."""
    choice, gains = choose_shapes([name]), np.zeros(2 * len(STANDARD))
    for motion in choice.shown.keys() - choice.approximated:
        gains[motion] = 1 / max(choice.shown[motion].values())
    return gains[: len(STANDARD)] - gains[len(STANDARD) :]


def _of_joints(joints: dict[str, Floats]) -> dict[str, Floats]:
    columns: dict[str, Floats] = {}
    if SKULL in joints:
        columns |= zip(("head_yaw", "head_pitch", "head_roll"), joints[SKULL].T, strict=True)
    if eyes := [joints[name] for name in (LEFT_EYE, RIGHT_EYE) if name in joints]:
        columns |= zip(("eye_yaw", "eye_pitch"), np.mean(eyes, axis=0).T, strict=False)
    for name in HINGES.keys() & joints.keys():
        columns |= dict.fromkeys(HINGES[name], joints[name][:, 1] / _FULL_TURN_RAD[re.sub(r"^[lr]_", "", name)])
    return columns
