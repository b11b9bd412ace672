"""`hefes bones` and `hefes shapes`: their speed and, if HEFES_SAMPLES is set, how near they come to artists' shapes."""

import contextlib
import io
import json
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from bench.headbox_scores import PREFIXES, carried_scores, held_out_scores
from bench.report import Figure, medians_us
from hefes_ros.avatar.bones.pose import Change, PoseSet
from hefes_ros.cli.main import main
from hefes_ros.formats.bone_poses import read_poses, write_poses
from hefes_ros.formats.heads import load_head
from hefes_ros.formats.models.avatar_file import AvatarFile


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        figures = _reading(folder)
        own_s, export_s = _seconds(_hefes("shapes", folder / "a.glb"), _hefes("head", "export", folder / "b.glb"))
        figures.append(Figure("The full set on the default head", own_s, "s", "only exporting it", export_s))
        if samples := os.environ.get("HEFES_SAMPLES"):
            figures += _rocketbox(Path(samples, "heads/rocketbox"), folder)
    return figures


def _hefes(*words: object) -> partial:
    def command() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            if main([*map(str, words), "--overwrite"]):
                raise RuntimeError(f"hefes {words[0]} failed")

    return partial(command)


def _seconds(*works: partial) -> list[float]:
    return [us / 1e6 for us in medians_us(*works, rounds=3, calls=1)]


def _reading(folder: Path) -> list[Figure]:
    figures, numbers = [], np.random.default_rng(0)
    for count in (175, 1750):  # Rocketbox has 175 shapes
        poses = {
            f"pose {n}": {f"bone {b}": Change(*numbers.normal(size=(2, 3))) for b in range(8)} for n in range(count)
        }
        write_poses(path := folder / "poses.json", PoseSet(poses))
        own_s, plain_s = _seconds(partial(read_poses, path), partial(json.loads, path.read_bytes()))
        figures.append(Figure(f"Reading {count:,} poses", own_s * 1e3, "ms", "json.loads, unchecked", plain_s * 1e3))
    return figures


def _rocketbox(samples: Path, folder: Path) -> list[Figure]:
    source, poses = samples / "Male_Adult_03_facial.fbx", folder / "all.json"
    bare, other = samples / "Female_Adult_01_no_shapes.fbx", samples / "Female_Adult_02_openface.fbx"
    works = {
        "Fitting bones to all of a Rocketbox avatar's shapes": _hefes("bones", "fit", poses, source),
        "Baking them all on another, as GLB": _hefes("bones", "bake", poses, bare, folder / "c.glb"),
        "The full set on a Rocketbox avatar": _hefes("shapes", folder / "d.glb", "--head", other),
    }
    *times_s, loading_s = _seconds(*works.values(), partial(load_head, str(source)))
    figures = [Figure(work, s, "s", "loading it as a head", loading_s) for work, s in zip(works, times_s, strict=True)]

    avatar = AvatarFile(source)
    titles = ("Fitted poses explain of {} shapes", "Carried poses explain of another avatar's own {} shapes")
    for title, scores in zip(titles, carried_scores(avatar, AvatarFile(other)), strict=True):
        shares = 100 * np.array(list(scores.values()))
        figures.append(Figure(title.format(len(shares)) + ", median", np.median(shares), "%", "worst", shares.min()))
    for group in ("visemes", "facs", "vive"):
        held_out = held_out_scores(avatar, group, [name for name in PREFIXES if name != group])
        as_made, at_best = 100 * np.median(list(held_out.values()), axis=0)
        title = f"Mixes explain of the artists' {len(held_out)} held-out shapes ({group}), median"
        figures.append(Figure(title, as_made, "%", "each at its best strength", at_best))
    return figures
