import numpy as np
import pytest
from support.bone_rigs import run

from hefes_ros.avatar.renderer import Renderer
from hefes_ros.formats.heads import load_head


def test_a_glint_does_not_show_through_a_shut_lid(samples):
    pytest.importorskip("open3d")
    with Renderer(load_head(str(samples / "x3d/facs_au45_displacers.x3d")), 600, 700) as renderer:
        open_, shut = ((renderer.render({"AU43": closure}).min(axis=2) > 240).sum() for closure in (0, 1))
    assert open_ > 10 and shut == 0


def test_a_lid_s_vertex_that_is_weighted_to_the_eye_leaves_no_hole(samples, tmp_path):
    """This avatar has one, under its right eye."""
    avatar, poses = samples / "heads/rocketbox/Female_Adult_01_no_shapes.fbx", tmp_path / "poses.json"
    assert run("bones", "set", poses, avatar, "AU26", "--turn", "MJaw", 7, 0, 0) == 0
    assert run("bones", "bake", poses, avatar, tmp_path / "out.glb") == 0
    head = load_head(str(tmp_path / "out.glb"))
    stray = np.linalg.norm(1e3 * head.cage - (-27.4, -5.0, 15.7), axis=1).argmin()
    around = head.quads[(head.quads == stray).any(axis=1)]
    assert set(np.unique(around[around != stray], return_counts=True)[1]) == {2}  # a closed fan
