"""The JSON file of poses of facial bones. docs/headbox.md describes it."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from hefes_ros.avatar.bones import pose as limits
from hefes_ros.avatar.bones.pose import BonePose, Change, Joint, PoseSet, bone_key
from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import MEGABYTE, read_bytes, write_atomically
from hefes_ros.base.yaml_file import Field, parse_yaml

FORMAT, VERSION = "hefes-bone-poses", 1
MAX_BYTES, MAX_VALUES, MAX_NAME_LENGTH = 8 * MEGABYTE, 500_000, 100


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable() or name == "<<":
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
    content = (_block(heading | {"poses": _block(listed, 1), "skeleton": _block(skeleton, 1)}, 0) + "\n").encode()
    try:
        _parse(content, path)
    except FileError as error:
        raise HefesError(f"nothing was saved, since it could not be read back: {error}") from None
    write_atomically(path, content)


def _parse(content: bytes, path: Path) -> PoseSet:
    if sum(map(content.count, (b",", b"[", b"{", b"- ", b"\n"))) > MAX_VALUES:
        raise FileError(path, f"passes the limit of {MAX_VALUES:,} values and lines")
    try:  # JSON is YAML too, and that reader knows the line of each value
        root = parse_yaml(content, path, MAX_BYTES)
    except FileError as error:
        raise FileError(path, str(error).removeprefix(str(path))[2:].replace("valid YAML", "valid JSON")) from None
    given = {key.casefold(): value for key, value in root.entries().items()} if root.is_mapping else {}
    if "format" not in given or given["format"].text().strip().casefold() != FORMAT:
        raise FileError(path, f'is not a file of bone poses, which has "format": "{FORMAT}"')
    file = root.versioned_fields(VERSION, ("format", "version", "poses"), ("head", "skeleton"))
    if len(entries := file["poses"].entries()) > limits.MAX_POSES:
        raise file["poses"].error(f"passes the limit of {limits.MAX_POSES:,} poses")
    poses: dict[str, BonePose] = {}
    for name, entry in entries.items():
        with entry.blamed():
            poses[checked_name(name)] = {bone: _change(value) for bone, value in _by_bone(entry).items()}
    skeleton = {name: _joint(entry) for name, entry in _by_bone(file["skeleton"]).items()} if "skeleton" in file else {}
    return PoseSet(poses, skeleton, file["head"].text().strip() if "head" in file else "")


def _by_bone(field: Field) -> dict[str, Field]:
    entries, keys = field.entries(), dict[str, str]()
    if len(entries) > limits.MAX_BONES:
        raise field.error(f"passes the limit of {limits.MAX_BONES:,} bones")
    for name, entry in entries.items():
        if (first := keys.setdefault(bone_key(name), name)) != name:
            raise entry.error(f"{quoted(name)} is the same bone as {quoted(first)}")
    return entries


def _joint(field: Field) -> Joint:
    given = field.fields(("at",), ("parent",))
    return Joint(given["parent"].text().strip() if "parent" in given else "", _triple(given["at"], 1e9))


def _change(field: Field) -> Change:
    given = field.fields((), ("move", "turn", "scale"))
    move, turn = (
        _triple(given[key], most) if key in given else np.zeros(3)
        for key, most in (("move", limits.MOST_MOVE_MM), ("turn", limits.MOST_TURN_DEG))
    )
    return Change(move, turn, _scale(given["scale"]) if "scale" in given else np.eye(3))


def _scale(field: Field) -> Array:
    most = limits.MOST_SCALE
    if not field.is_list:
        return field.number(-most, most) * np.eye(3)
    if len(rows := field.elements()) == 3 and rows[0].is_list:
        return np.array([_triple(row, most) for row in rows])
    return np.diag(_triple(field, most))


def _triple(field: Field, most: float) -> Array:
    if not field.is_list or len(elements := field.elements()) != 3:
        raise field.error("expected three numbers, [x, y, z], with points and not commas for decimals")
    return np.array([element.number(-most, most) for element in elements])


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
