"""The JSON file of poses of facial bones. docs/headbox.md describes it."""

import json
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hefes_ros.avatar.bones import pose as limits
from hefes_ros.avatar.bones.pose import BonePose, Change, Joint, PoseSet, bone_key
from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.files import MEGABYTE, check_size, read_bytes, write_atomically
from hefes_ros.base.numbers import parse_number

FORMAT, VERSION = "hefes-bone-poses", 1
MAX_BYTES, MAX_VALUES, MAX_NAME_LENGTH = 8 * MEGABYTE, 500_000, 100


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise HefesError(f"{quoted(name)} is no name for a pose; give 1 to {MAX_NAME_LENGTH} printable characters")
    return name


def read_poses(path: Path) -> PoseSet:
    return _parse(read_bytes(path, MAX_BYTES), path)


def write_poses(path: Path, poses: PoseSet) -> None:
    """A bone to a line, for people who edit it. What could not be read back is not written."""
    skeleton = {
        name: _dumps({"at": (joint.at.round(3) + 0.0).tolist()} | ({"parent": joint.parent} if joint.parent else {}))
        for name, joint in poses.skeleton.items()
    }
    listed = {
        name: _block({bone: _dumps(_entry(change.rounded())) for bone, change in pose.items()}, 2)
        for name, pose in poses.poses.items()
    }
    heading = {"format": _dumps(FORMAT), "version": _dumps(VERSION), "head": _dumps(poses.head)}
    content = (_block(heading | {"poses": _block(listed, 1), "skeleton": _block(skeleton, 1)}, 0) + "\n").encode(
        errors="backslashreplace"
    )
    try:
        _parse(content, path)
    except FileError as error:
        raise HefesError(f"nothing was saved, since it could not be read back: {error}") from None
    write_atomically(path, content)


def _parse(content: bytes, path: Path) -> PoseSet:
    check_size(content, path, MAX_BYTES)
    if sum(map(content.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise FileError(path, f"passes the limit of {MAX_VALUES:,} values")
    try:  # an object comes as a tuple of pairs, so that a key which is given twice is seen
        root = _Value(json.loads(content, object_pairs_hook=tuple, parse_int=float), path)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON: {error.msg}" if error.doc.strip() else "is empty"
        raise FileError(path, cause, f"line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError:
        raise FileError(path, "is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise FileError(path, "has far more levels of nesting than the 6 of a file of bone poses") from None
    given = {key.casefold(): each for key, each in root.entries().items()} if isinstance(root.value, tuple) else {}
    if "format" not in given or given["format"].text().casefold() != FORMAT:
        raise FileError(path, f'is not a file of bone poses, which has "format": "{FORMAT}"')
    if "version" in given and (version := given["version"].number(1e9)) != VERSION:
        raise FileError(path, f"format version {version:g} needs a newer hefes_ros; this one reads {VERSION}")
    file = root.fields(("format", "version", "poses"), ("head", "skeleton"))
    if len(entries := file["poses"].entries()) > limits.MAX_POSES:
        raise file["poses"].error(f"passes the limit of {limits.MAX_POSES:,} poses")
    poses: dict[str, BonePose] = {}
    for name, entry in entries.items():
        try:
            checked_name(name)
        except HefesError as error:
            raise file["poses"].error(str(error)) from None
        poses[name] = {bone: _change(value) for bone, value in _by_bone(entry).items()}
    skeleton = {name: _joint(entry) for name, entry in _by_bone(file["skeleton"]).items()} if "skeleton" in file else {}
    return PoseSet(poses, skeleton, file["head"].text() if "head" in file else "")


class _Value(NamedTuple):
    """With its place in the file, for errors."""

    value: Any
    path: Path
    place: str = ""

    def error(self, cause: str) -> FileError:
        return FileError(self.path, cause, quoted(self.place, 200)[1:-1])

    def entries(self) -> dict[str, "_Value"]:
        if not isinstance(self.value, tuple):
            raise self.error('expected an object, {"name": ...}')
        found: dict[str, _Value] = {}
        for written, value in self.value:
            if (key := written.strip()) in found:
                raise self.error(f"{quoted(key)} is given twice")
            found[key] = _Value(value, self.path, f"{self.place}.{key[:60]}".lstrip("."))
        return found

    def fields(self, required: tuple[str, ...], optional: tuple[str, ...]) -> dict[str, "_Value"]:
        """Fixed keys, in any letter case. Optional ones that are null are left out."""
        found: dict[str, _Value] = {}
        for written, entry in self.entries().items():
            if (key := written.casefold()) not in required + optional:
                raise self.error(f"unknown key {quoted(written)}; {suggestion(key, required + optional)}")
            if found.setdefault(key, entry) is not entry:
                raise self.error(f"{quoted(written)} is given twice")
        if missing := [key for key in required if key not in found]:
            raise self.error(f"'{missing[0]}' is missing")
        return {key: entry for key, entry in found.items() if key in required or entry.value is not None}

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error("expected a text in quotes")
        return self.value.strip()

    def number(self, most: float) -> float:
        value = self.value
        if not (isinstance(value, float) and math.isfinite(value)):
            try:
                value = parse_number(value if isinstance(value, str) else _spelt(value))
            except HefesError as error:
                raise self.error(str(error)) from None
        if abs(value) > most:
            raise self.error(f"{value:g} is outside -{most:g}..{most:g}")
        return value

    def three(self) -> list["_Value"]:
        if not isinstance(self.value, list) or len(self.value) != 3:
            raise self.error("expected three numbers, [x, y, z], with points and not commas for decimals")
        return [_Value(each, self.path, self.place) for each in self.value]

    def triple(self, most: float) -> Array:
        return np.array([each.number(most) for each in self.three()])


def _spelt(value: Any) -> str:
    return "[...]" if isinstance(value, list | tuple) else json.dumps(value)


def _by_bone(value: _Value) -> dict[str, _Value]:
    entries, keys = value.entries(), dict[str, str]()
    if len(entries) > limits.MAX_BONES:
        raise value.error(f"passes the limit of {limits.MAX_BONES:,} bones")
    for name in entries:
        if (first := keys.setdefault(bone_key(name), name)) != name:
            raise value.error(f"{quoted(name)} is the same bone as {quoted(first)}")
    return entries


def _joint(value: _Value) -> Joint:
    given = value.fields(("at",), ("parent",))
    return Joint(given["parent"].text() if "parent" in given else "", given["at"].triple(1e9))


def _change(value: _Value) -> Change:
    given = value.fields((), ("move", "turn", "scale"))
    move, turn = (
        given[key].triple(most) if key in given else np.zeros(3)
        for key, most in (("move", limits.MOST_MOVE_MM), ("turn", limits.MOST_TURN_DEG))
    )
    return Change(move, turn, _scale(given["scale"])) if "scale" in given else Change(move, turn)


def _scale(value: _Value) -> Array:
    if not isinstance(value.value, list):
        return value.number(limits.MOST_SCALE) * np.eye(3)
    if isinstance((rows := value.three())[0].value, list):
        return np.array([row.triple(limits.MOST_SCALE) for row in rows])
    return np.diag(value.triple(limits.MOST_SCALE))


def _entry(change: Change) -> dict[str, Any]:
    entry = {key: values.tolist() for key, values in (("move", change.move), ("turn", change.turn)) if values.any()}
    if (change.scale != np.eye(3)).any():
        along_axes = change.scale.diagonal()
        entry["scale"] = (along_axes if (change.scale == np.diag(along_axes)).all() else change.scale).tolist()
    return entry


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _block(entries: dict[str, str], depth: int) -> str:
    lines = ",\n".join(f"{'  ' * (depth + 1)}{_dumps(key)}: {text}" for key, text in entries.items())
    return f"{{\n{lines}\n{'  ' * depth}}}" if entries else "{}"
