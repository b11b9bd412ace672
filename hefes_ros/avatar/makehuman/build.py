"""Puts the default head together."""

from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.makehuman.cage import build_cage
from hefes_ros.avatar.makehuman.eyes import build_brows, build_eyes, build_lashes
from hefes_ros.avatar.makehuman.hair import build_hair
from hefes_ros.avatar.makehuman.light import bake_light
from hefes_ros.avatar.makehuman.mouth import build_mouth
from hefes_ros.avatar.makehuman.skin import build_collar, build_skin, fold_creases, read_creases
from hefes_ros.avatar.makehuman.source import Source
from hefes_ros.base.yaml_file import read_yaml

_NECK_PIVOT_MM = np.array([0.0, -62.0, -76.0])


def build_head(wheel: Path, rig_file: Path, on_progress: Callable[[float], None]) -> Head:
    file = read_yaml(rig_file).fields(("version", "channels", "limits", "pulls", "creases", "identity", "rest"))
    file["version"].check_version(1)
    with ZipFile(wheel) as archive:
        cage = build_cage(Source(archive), file)
    on_progress(0.0)
    creases = read_creases(file["creases"])
    skin = build_skin(cage, creases)
    parts = [skin, build_collar(skin), build_brows(skin), *build_lashes(cage, skin), *build_hair(cage)]
    parts = sorted([*parts, *build_mouth(cage), *build_eyes(cage)], key=lambda part: part.tissue)
    cage_light, shape_light = bake_light(cage, parts, on_progress)

    def joined(values: list, *shape: int) -> Array:
        spread = [np.broadcast_to(value, (len(part.points), *shape)) for value, part in zip(values, parts, strict=True)]
        return np.concatenate(spread).astype(np.float32)

    unbound = [sparse.csr_matrix((len(part.points), len(cage.points))) for part in parts]
    bindings = [none if part.binding is None else part.binding for part, none in zip(parts, unbound, strict=True)]
    starts = np.cumsum([0, *(len(part.points) for part in parts)])
    folds, crease_gains = fold_creases(skin, creases, starts[-1])
    return Head(
        rig=cage.rig,
        cage=_metres(cage.points),
        quads=cage.quads,
        shapes=sparse.csc_matrix(_metres(cage.shapes).reshape(len(cage.shapes), -1).T),
        shape_light=shape_light,
        lids=cage.lids.astype(np.float32),
        margins=cage.margins,
        points=_metres(joined([part.points for part in parts], 3)),
        triangles=np.concatenate([p.front_facing() + start for p, start in zip(parts, starts, strict=False)]).astype(
            np.int32
        ),
        binding=sparse.vstack(bindings, format="csr", dtype=np.float32),
        tissue=joined([part.tissue for part in parts]).astype(np.uint8),
        normals=joined([part.normals for part in parts], 3),
        colours=joined([part.colours for part in parts], 3).clip(0, 1) ** 2.2,
        gloss=joined([part.gloss for part in parts]),
        light=joined([part.binding @ cage_light if part.light is None else part.light for part in parts], 2),
        creases=folds,
        crease_gains=crease_gains,
        turning=joined([part.turning for part in parts]),
        eye_centres=_metres(cage.eye_centres),
        neck=_metres(_NECK_PIVOT_MM),
    )


def _metres(millimetres: Array) -> Array:
    return (millimetres / 1000).astype(np.float32)
