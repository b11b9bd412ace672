import csv
import dataclasses
import io

import numpy as np
import pytest
from scipy import sparse

from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.landmarks.places import LEVELS, NO_REGION, find_landmarks, find_regions
from hefes_ros.avatar.landmarks.rebuild import Rebuilder, face_of, measure
from hefes_ros.base.errors import HefesError
from hefes_ros.cli.main import main

POSES = [{"AU6": 1, "AU12": 1}, {"AU1": 1, "AU2": 1, "AU26": 0.8}, {"AU9": 1, "AU15L": 1}, {"AU43": 1, "AU18": 1}]


@pytest.mark.parametrize(
    ("level", "count", "numbered"),
    [
        (1, 43, {8: "glabella", 27: "philtrum", 36: "chin"}),
        (2, 70, {14: "right_medial_canthus", 64: "tongue"}),
        (3, 122, {46: "left_pupil", 65: "nasal_tip", 122: "left_inferior_occipital_scalp"}),
    ],
)
def test_each_level_has_its_landmarks_apart_and_mirrored(head, level, count, numbered):
    landmarks = find_landmarks(head, level)
    assert len(landmarks) == len(set(landmarks.values())) == count
    assert {number: list(landmarks)[number - 1] for number in numbered} == numbered
    for name, vertex in landmarks.items():
        if "left" in name:
            assert head.points[vertex, 0] > 0.003, name
            other = head.points[landmarks[name.replace("left", "right")]]
            np.testing.assert_allclose(head.points[vertex] * (-1, 1, 1), other, atol=1e-3, err_msg=name)
        elif "right" not in name:
            assert abs(head.points[vertex, 0]) < 1e-3, name


@pytest.mark.parametrize("level", LEVELS)
def test_landmarks_move_as_their_anatomy_does(head, level):
    jaw, blink = (1e3 * (head.points - head.vertices({unit: 1}))[:, 1] for unit in ("AU26", "AU43"))
    for name, vertex in find_landmarks(head, level).items():
        if any(word in name for word in ("lower_vermillion", "lower_cutaneous", "chin", "lower_teeth", "tongue")):
            assert jaw[vertex] > 12, name
        if any(word in name for word in ("upper", "philtr", "nasal", "eye")):
            assert jaw[vertex] < 7, name
        if name in ("left_upper_eyelid", "right_upper_eyelid"):
            assert blink[vertex] > 8
        if any(word in name for word in ("pupil", "iris", "conjunctiva")):
            assert head.tissue[vertex] == (Tissue.LEFT_EYE if "left" in name else Tissue.RIGHT_EYE)


@pytest.mark.parametrize("level", LEVELS)
def test_regions_cover_the_face_and_keep_the_lips_apart(head, level):
    regions, names = find_regions(head, level), list(find_landmarks(head, level))
    assert (regions[face_of(head)[0]] != NO_REGION).all()
    assert np.bincount(regions[regions != NO_REGION], minlength=len(names)).min() > 1
    for half in ("upper", "lower"):
        margin = head.margins[f"{half}_lip"]
        middle = margin[np.abs(head.points[margin, 0]) < 0.013]
        assert all(f"{half}_vermillion" in names[region] for region in regions[middle])


def test_the_smooth_rebuild_passes_through_the_landmarks_and_ignores_the_head_s_shapes(head):
    blind = dataclasses.replace(head, shapes=sparse.csc_matrix(head.shapes.shape))
    rebuilder = Rebuilder(head, 2)
    seen = (head.vertices(POSES[1]) - head.points)[rebuilder.vertices]
    offsets = rebuilder.cage_offsets(seen)
    np.testing.assert_allclose((head.vertices({}, offsets) - head.points)[rebuilder.vertices], seen, atol=2e-5)
    np.testing.assert_array_equal(Rebuilder(blind, 2).cage_offsets(seen), offsets)


def test_the_error_falls_with_each_level_and_each_method(head):
    methods = ("still", "regions", "smooth", "shapes")
    misses = measure(head, [Rebuilder(head, level, method) for method in methods for level in LEVELS], POSES)
    rms = np.array([miss.rms_mm for miss in misses]).reshape(len(methods), len(LEVELS))
    assert (np.diff(rms, axis=0) < 0).all()
    assert (np.diff(rms[1:3], axis=1) < 0).all()
    face, shares = face_of(head)
    travel = np.array([1e3 * np.linalg.norm(head.vertices(pose) - head.points, axis=1)[face] for pose in POSES])
    expected = np.sqrt(np.mean(travel**2 @ shares)), travel.max()
    np.testing.assert_allclose((misses[0].rms_mm, misses[0].worst_mm), expected, rtol=1e-3)


def test_a_user_s_head_has_none(head):
    with pytest.raises(HefesError, match="only on the built-in heads"):
        find_landmarks(dataclasses.replace(head, margins={}), 1)


def test_the_command_lists_draws_and_rebuilds(head, tmp_path, capsys):
    pytest.importorskip("matplotlib")
    from PIL import Image

    assert not main(["landmarks", "list", "--level", "2", "--csv"])
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert {row["name"]: int(row["vertex"]) for row in rows} == find_landmarks(head, 2)
    assert not main(["landmarks", "draw", str(tmp_path / "a.png")])
    assert main(["landmarks", "draw", str(tmp_path / "a.png")])
    (tmp_path / "in.csv").write_text("time,AU26\n0,0\n1,1\n")
    assert not main(["landmarks", "rebuild", "6+12", str(tmp_path / "in.csv"), "--picture", str(tmp_path / "b.png")])
    assert "LOE 3 (122)" in capsys.readouterr().out
    assert all(np.asarray(Image.open(tmp_path / name)).std() > 20 for name in ("a.png", "b.png"))
