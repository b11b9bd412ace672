"""The actions of `hefes bones` that bake poses to blendshapes, on one avatar or on a folder of them."""

import argparse
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from hefes_ros.avatar.bones.face_bones import find_face_bones
from hefes_ros.avatar.bones.pose import PoseSet
from hefes_ros.avatar.imported.shapes import Shapes
from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.files import MEGABYTE, check_output, write_atomically
from hefes_ros.cli.avatar_options import check_folders, check_glb_output, counted
from hefes_ros.formats.bone_poses import read_poses
from hefes_ros.formats.heads import blaming
from hefes_ros.formats.models.avatar_file import AvatarFile

MAX_AVATARS, MAX_ENTRIES = 5_000, 200_000
_SUFFIXES = (".fbx", ".glb", ".gltf")


def _bake(arguments: argparse.Namespace) -> None:
    check_glb_output(arguments.out, arguments, arguments.avatar, arguments.poses)
    summary, *notes = _write(_poses(arguments), arguments.avatar, arguments.out, arguments.textures, arguments)
    print(f"wrote {arguments.out}: {summary}", *(f"Note: {note}" for note in notes), sep="\n")


def _carry(arguments: argparse.Namespace) -> int:
    folder, out = arguments.folder, arguments.out
    check_folders(folder, *arguments.textures, *([out] if out.exists() else []))
    if folder.resolve().is_relative_to(out.resolve()):
        raise FileError(out, "holds the avatars themselves; choose another folder to write to")
    poses, avatars, done = _poses(arguments), _avatars(folder, out), 0
    for avatar, name in zip(avatars, _output_names(avatars), strict=True):
        source, shown = folder / avatar, quoted(str(avatar), 200)[1:-1]
        # Rocketbox keeps NAME/Export/NAME.fbx beside NAME/Textures.
        textures = [*arguments.textures, *[source.parent.parent] * (avatar.parent.name.casefold() == "export")]
        try:
            check_output(out / name, arguments.overwrite, source)
            summary, *notes = _write(poses, source, out / name, textures, arguments)
        except HefesError as error:
            print(f"skipped  {shown}: {str(error).removeprefix(str(source)).lstrip(':, ')}", flush=True)
        else:
            print(f"carried  {shown}: {summary}", *(f"         {note}" for note in notes), sep="\n", flush=True)
            done += 1
    print(f"{done:,} of {counted(len(avatars), 'avatar')} written to {out}")
    return int(done < len(avatars))


def _poses(arguments: argparse.Namespace) -> PoseSet:
    saved = read_poses(arguments.poses)
    if unknown := [name for name in arguments.only or () if name not in saved.poses]:
        raise FileError(arguments.poses, f"has no pose {quoted(unknown[0])}; {suggestion(unknown[0], saved.poses)}")
    if not saved.poses:
        raise FileError(arguments.poses, "has no poses")
    return replace(saved, poses={name: saved.poses[name] for name in arguments.only or saved.poses})


def _write(poses: PoseSet, source: Path, out: Path, textures: list[Path], arguments: argparse.Namespace) -> list[str]:
    """Returns a summary, and then notes."""
    avatar = AvatarFile(source)
    with blaming(source), avatar.reading.at("skeleton"):
        face, own = find_face_bones(avatar.model, arguments.head_bone, poses.head), Shapes(avatar.model)
        carried, may_go = poses.carried_to(face.skeleton).poses, avatar.model.stand_ins
        kept = [
            name
            for name in own.names
            if name in carried and not arguments.replace and name not in may_go and own.offsets(name).any()
        ]
        shapes = ((name, face.offsets(pose), False) for name, pose in carried.items() if name not in kept)
        content = avatar.with_shapes(shapes, face.to_face[:3, :3] / 1000, textures)
    write_atomically(out, content)
    baked, size = counted(len(carried) - len(kept), "shape"), poses.size_of(face.skeleton)
    notes = [f"{baked} baked, moves x {size:.2f}, {len(content) / MEGABYTE:.1f} MB", *avatar.reading.notes]
    if kept:
        listed = ", ".join(map(quoted, kept[:5])) + f" and {len(kept) - 5} more" * (len(kept) > 5)
        notes.append(f"kept its own {listed}; --replace bakes over them")
    return notes


def _avatars(folder: Path, out: Path) -> list[Path]:
    """From the folder. What an earlier run wrote, and hidden files such as macOS's `._NAME.fbx`, are passed over."""
    found, seen, written = [], 0, out.resolve()
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = [name for name in folders if name[0] != "." and (here / name).resolve() != written]
        names = (name for name in files if name[0] != "." and name.lower().endswith(_SUFFIXES))
        found += [(here / name).relative_to(folder) for name in names]
        if (seen := seen + len(folders) + len(files)) > MAX_ENTRIES or len(found) > MAX_AVATARS:
            raise FileError(folder, f"passes the limit of {MAX_AVATARS:,} avatars among {MAX_ENTRIES:,} files")
    if not found:
        raise FileError(folder, "has no .fbx, .glb or .gltf file, nor has any folder below it")
    return sorted(found)


def _output_names(avatars: list[Path]) -> list[Path]:
    """`ada.fbx` gives `ada.glb`; beside an `ada.glb`, it gives `ada.fbx.glb`."""
    names = [avatar.with_suffix(".glb") for avatar in avatars]
    while True:
        counts = Counter(str(name).casefold() for name in names)
        longer = [
            Path(f"{avatar}.glb") if counts[str(name).casefold()] > 1 and name != avatar else name
            for avatar, name in zip(avatars, names, strict=True)
        ]
        if longer == names:
            return names
        names = longer


ACTIONS = {"bake": _bake, "carry": _carry}
