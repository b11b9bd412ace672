"""Puts the default head together."""

from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from scipy import sparse

from hefes_ros.avatar.head import Head, find_marks
from hefes_ros.avatar.identities import Identity
from hefes_ros.avatar.makehuman.cage import build_cage
from hefes_ros.avatar.makehuman.creases import aged, fold_creases, read_creases
from hefes_ros.avatar.makehuman.eyes import build_brows, build_eyes, build_lashes
from hefes_ros.avatar.makehuman.hair import build_hair, shades_of
from hefes_ros.avatar.makehuman.hairstyles import STYLES, build_hairstyle
from hefes_ros.avatar.makehuman.light import bake_light
from hefes_ros.avatar.makehuman.mouth import build_mouth
from hefes_ros.avatar.makehuman.neckline import build_collar
from hefes_ros.avatar.makehuman.parts import join_parts, metres
from hefes_ros.avatar.makehuman.skin import build_skin
from hefes_ros.avatar.makehuman.source import Source
from hefes_ros.base.yaml_file import read_yaml

NECK_PIVOT_MM = np.array([0.0, -62.0, -76.0])


def build_head(wheel: Path, rig_file: Path, identity: Identity, on_progress: Callable[[float], None]) -> Head:
    file = read_yaml(rig_file).fields(("version", "channels", "limits", "pulls", "creases", "identity", "rest"))
    file["version"].check_version(1)
    with ZipFile(wheel) as archive:
        cage = build_cage(Source(archive), file, identity)
    on_progress(0.0)
    creases = read_creases(file["creases"])
    skin, reference = build_skin(cage, creases, identity)
    shades = shades_of(identity.hair)
    hair = (
        build_hairstyle(cage, STYLES[identity.style], shades) if identity.style in STYLES else build_hair(cage, shades)
    )
    parts = [skin, build_collar(skin, reference, identity.shirt), build_brows(skin, reference, identity)]
    parts += [*build_lashes(cage, skin, identity), *hair]
    parts = sorted(
        [*parts, *build_mouth(cage), *build_eyes(cage.eye_centres, cage.eye_radius, identity.iris)],
        key=lambda part: part.tissue,
    )
    cage_light, shape_light = bake_light(cage, parts, on_progress)
    folds, crease_gains = fold_creases(reference, creases, sum(len(part.points) for part in parts))
    if identity.lines:
        parts[0] = aged(skin, folds, crease_gains, identity.lines)
    return Head(
        rig=cage.rig,
        cage=metres(cage.points),
        quads=cage.quads,
        shapes=sparse.csc_matrix(metres(cage.shapes).reshape(len(cage.shapes), -1).T),
        shape_light=shape_light,
        lids=cage.lids.astype(np.float32),
        margins=cage.margins,
        creases=folds,
        crease_gains=crease_gains,
        eye_centres=metres(cage.eye_centres),
        neck=metres(NECK_PIVOT_MM),
        marks=find_marks(reference[: len(cage.points)]),
        **join_parts(parts, cage_light),
    )
