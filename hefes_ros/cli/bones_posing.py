"""The actions of `hefes bones` that list bones and save poses."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from hefes_ros.avatar.bones import pose as limits
from hefes_ros.avatar.bones.face_bones import FaceBones, find_face_bones
from hefes_ros.avatar.bones.fitting import PoseFitter, explained
from hefes_ros.avatar.bones.pose import BonePose, Change, PoseSet
from hefes_ros.avatar.bones.posed_copy import take_pose
from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.mapping import HeadMapping
from hefes_ros.avatar.imported.mixer import Mixer
from hefes_ros.avatar.imported.model import Model
from hefes_ros.avatar.imported.shapes import Shapes
from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.numbers import parse_number
from hefes_ros.cli.avatar_options import counted
from hefes_ros.cli.pose_options import open_library
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import resolve
from hefes_ros.facs.shape_names import shape_key
from hefes_ros.formats.bone_poses import checked_name, read_poses, write_poses
from hefes_ros.formats.heads import blaming
from hefes_ros.formats.models.avatar_file import AvatarFile
from hefes_ros.formats.models.gltf_frames import animation_names, go_to_frame

_LEAST_EXPLAINED = 0.1
_STRENGTH = re.compile(r"\s*-?(?:[01]?\.\d+|[01]\s*$)")  # so AU12=0.4 is notation, and names nothing
_DEFORMER = re.compile(r"^(?:blendShape\d*|h_expressions)\.(?=.)")


def _list(arguments: argparse.Namespace) -> None:
    with blaming(arguments.avatar):
        face = find_face_bones(AvatarFile(arguments.avatar).model, arguments.head_bone)
    print(f"{arguments.avatar}: {counted(len(face.names), 'facial bone')} below {quoted(face.head)}")
    depths = {-1: -1}
    for number, parent in enumerate(face.parents):
        depths[number] = depths[parent] + 1
    names = ["  " * min(depths[n], 12) + quoted(name)[1:-1] for n, name in enumerate(face.names)]
    width = max(map(len, names))
    print(f"{'BONE':{width}} {'LEFT':>7} {'UP':>7} {'FORWARD':>7} {'VERTICES':>9}")
    for name, joint, held in zip(names, face.joints.round(1) + 0.0, face.weights.getnnz(axis=0), strict=True):
        print("{:{}} {:7.1f} {:7.1f} {:7.1f} {:9,}".format(name, width, *joint, held))


def _set(arguments: argparse.Namespace) -> None:
    if not (arguments.move or arguments.turn or arguments.scale):
        raise HefesError("give at least one --move, --turn or --scale")
    book = _PoseBook(arguments)
    pose: BonePose = {}
    for option, most in (("move", limits.MOST_MOVE_MM), ("turn", limits.MOST_TURN_DEG), ("scale", limits.MOST_SCALE)):
        seen = set()
        for written, *numbers in getattr(arguments, option):
            with blaming(arguments.avatar):
                bone = book.face.named(written)
            values = np.array([parse_number(number) for number in numbers])
            if bone in seen or np.abs(values).max() > most:
                cause = "is given twice" if bone in seen else f"is outside -{most:g}..{most:g}"
                raise HefesError(f"--{option} of {quoted(bone)} {cause}")
            seen.add(bone)
            pose[bone] = replace(pose.get(bone, Change()), **{option: np.diag(values) if option == "scale" else values})
    book.add(arguments.name, pose)
    book.save()


def _take(arguments: argparse.Namespace) -> None:
    if arguments.time is not None and not 0 <= arguments.time < np.inf:
        raise HefesError("--time must be 0 or more seconds")
    book, copy = _PoseBook(arguments), AvatarFile(arguments.copy)
    wants_frame = bool(arguments.animation) or arguments.time is not None
    if wants_frame and not copy.gltf:
        raise FileError(arguments.copy, "only glTF's animations are read; export it as GLB, or on the frame you want")
    with blaming(arguments.copy):
        pose = {} if wants_frame else take_pose(book.face, book.model.bones, copy.model.bones)
        with copy.reading.at("animations"):
            is_animated = copy.gltf is not None and bool(animation_names(copy.gltf))
        if copy.gltf and not pose and (wants_frame or is_animated):
            go_to_frame(copy.gltf, copy.reading, arguments.animation, arguments.time)
            copy.read_scene()
            pose = take_pose(book.face, book.model.bones, copy.model.bones)
    if not pose:
        cure = "choose a frame with --time" if is_animated else "export it in its pose, not at rest (docs/headbox.md)"
        raise FileError(arguments.copy, f"no facial bone is out of its rest pose; {cure}")
    book.add(arguments.name, pose)
    book.save()


def _fit(arguments: argparse.Namespace) -> None:
    book = _PoseBook(arguments)
    fitter, left_out = PoseFitter(book.face), []
    for name, offsets in _wanted(book.model, arguments):
        pose = fitter.fit(offsets) if offsets.any() else {}
        share = explained(offsets, book.face.offsets(pose)) if pose else 0.0
        if share >= _LEAST_EXPLAINED:
            book.add(name, pose, f"; explains {share:.1%}")
        else:
            left_out.append(quoted(name))
    if left_out and (arguments.wanted or not book.lines):
        raise FileError(arguments.avatar, f"its facial bones cannot make {', '.join(left_out[:20])}")
    book.save()
    if left_out:
        print(f"Left out, since they are empty or the bones cannot make them: {', '.join(left_out)}")


def _wanted(model: Model, arguments: argparse.Namespace) -> Iterator[tuple[str, Array]]:
    shapes = Shapes(model)
    if not shapes.names:
        raise FileError(arguments.avatar, "has no shapes to fit the bones to; make a pose with 'set' or 'take'")
    short = {_DEFORMER.sub("", name): name for name in shapes.names}
    if not arguments.wanted:
        yield from ((name, shapes.offsets(own)) for name, own in short.items())
        return
    exact, by_key = short | {n: n for n in shapes.names}, {shape_key(n): n for n in reversed(shapes.names)}
    expressions, mixer = open_library(arguments).expressions, cache(lambda: Mixer(model, HeadMapping(arguments.avatar)))
    for word in arguments.wanted:
        name, _, source = word.partition("=")
        if word in exact or not source or _STRENGTH.match(source):
            name, source = _DEFORMER.sub("", word), word
        if source in exact:
            yield name, shapes.offsets(exact[source])
            continue
        try:
            pose = STANDARD.clamp(resolve(source, expressions, STANDARD)[0])
        except HefesError as error:
            if shape_key(source) not in by_key:
                cause = (
                    f"has no shape {quoted(source)} ({suggestion(source, short)}), nor is it an expression ({error})"
                )
                raise FileError(arguments.avatar, cause) from None
            yield name, shapes.offsets(by_key[shape_key(source)])
        else:
            with blaming(arguments.avatar):
                offsets = mixer().to_model(mixer().mix(pose))
            yield name, offsets


class _PoseBook:
    """The file that poses are added to, and the avatar that they are made on."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._path, self._overwrite = arguments.poses, arguments.overwrite
        if self._path.suffix.lower() != ".json":
            raise FileError(self._path, "the file of poses must end in .json")
        target = self._path.resolve()  # as it will be written
        self._saved = read_poses(self._path if self._path.exists() else target) if _has_content(target) else PoseSet()
        self.model = AvatarFile(arguments.avatar).model
        with blaming(arguments.avatar):
            self.face: FaceBones = find_face_bones(self.model, arguments.head_bone, self._saved.head)
            self._saved.carried_to(self.face.skeleton)
        self._new: dict[str, BonePose] = {}
        self.lines: list[str] = []

    def add(self, name: str, pose: BonePose, remark: str = "") -> None:
        name = checked_name(name)
        if name in self._new:
            raise HefesError(f"the pose {quoted(name)} is given twice")
        if name in self._saved.poses and not self._overwrite:
            raise FileError(self._path, f"already has a pose {quoted(name)}; add --overwrite to replace it")
        self._new[name] = pose
        furthest = np.linalg.norm(self.face.offsets(pose) @ self.face.to_face[:3, :3].T, axis=1).max()
        self.lines.append(f"{name}: {counted(len(pose), 'bone')}; the skin moves up to {furthest:.1f} mm{remark}")

    def save(self) -> None:
        """Poses from another avatar are brought to the size of the file's skeleton."""
        skeleton = self._saved.skeleton or self.face.skeleton
        try:
            new = PoseSet(self._new, self.face.skeleton).carried_to(skeleton)
        except HefesError as error:
            raise FileError(self._path, f"{error}; save this pose in a file of its own") from None
        poses = self._saved.poses | new.poses
        write_poses(self._path, PoseSet(poses, skeleton, self._saved.head or self.face.head))
        print(*self.lines, f"wrote {self._path}: {counted(len(poses), 'pose')}", sep="\n")


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


ACTIONS = {"list": _list, "set": _set, "take": _take, "fit": _fit}
