"""The feature points, and the stored tables beside the head that they were measured on."""

import numpy as np
import pytest
import yaml
from support.mocap import emotions, visemes

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.feature_points import feature_points
from hefes_ros.avatar.mpeg4_tables import measure
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.fap_table import FAP_FILE, fap_table
from hefes_ros.facs.mpeg4 import FAP_INDEX, FAPS, FEATURE_POINTS, REGIONS, fapus
from hefes_ros.facs.point_table import POINT_FILE, point_table


def test_the_standard_is_whole():
    assert [fap.number for fap in FAPS] == list(range(1, 69))
    sizes = {2: 14, 3: 14, 4: 6, 5: 4, 6: 4, 7: 1, 8: 10, 9: 15, 10: 10, 11: 6}
    names = {f"{group}.{number + 1}" for group, size in sizes.items() for number in range(size)}
    assert set(FEATURE_POINTS) == names == {name for region in REGIONS.values() for name in region}
    for fap in FAPS[2:]:
        side = "left" if "_l_" in fap.name or "_lm" in fap.name else "right" if "_r_" in fap.name else ""
        assert side in FEATURE_POINTS[fap.point].description


def test_fapus_are_those_that_the_points_give():
    points = {"3.5": (30, 0, 9), "3.6": (-32, 0, 9), "9.15": (0, -45, 30), "4.1": (9, 20, 20), "11.1": (0, 60, -20)}
    assert fapus(points) == pytest.approx({"ES": 62, "ENS": 45, "forehead_height": 40, "forehead_tilt": np.pi / 4})


@pytest.mark.parametrize("identity", ["default", "african-man"])
def test_the_avatar_has_its_points_in_order(identity):
    at = feature_points(load_default_head(identity=identity))
    for name, point in FEATURE_POINTS.items():
        if name != "11.5":  # hair is not symmetric
            assert at[name] == pytest.approx(at[point.mirror] * (-1, 1, 1), abs=1.5e-3), name
        assert ("left" in point.description) <= (at[name][0] > 0.003), name
    downwards = ["11.4", "11.1", "4.3", "3.13", "3.1", "3.5", "3.3", "3.9", "9.3", "9.15", "8.1", "8.2", "2.10", "2.1"]
    assert (np.diff([at[name][1] for name in downwards]) < 0).all()


def _leaves(content, key=()):
    if not isinstance(content, dict | list):
        return {key: content}
    items = content.items() if isinstance(content, dict) else enumerate(content)
    return {path: leaf for name, each in items for path, leaf in _leaves(each, (*key, name)).items()}


def test_the_stored_tables_still_match_the_avatar(head):
    for path, measured, tolerance in zip((FAP_FILE, POINT_FILE), measure(head), (2, 0.045), strict=True):
        stored, measured = _leaves(yaml.safe_load(path.read_text())), _leaves(measured)
        stale = [key for key in stored | measured if abs(stored.get(key, 0) - measured.get(key, 0)) > tolerance]
        assert not stale, "run python -m hefes_ros.avatar.mpeg4_tables"


def test_mixtures_move_the_points_as_on_the_avatar(head):
    awkward = [{"AU26": 1, "AU27": 1}, {"AU43": 1, "AU5": 1, "AU4": 1, "AU6": 1}, {"AU26": 0.7, "AU8": 0.5}]
    skin = [index for index, name in enumerate(FEATURE_POINTS) if name not in ("3.5", "3.6")]
    for pose in [*emotions(), *visemes(), *map(STANDARD.pose, awkward)]:
        at = feature_points(head, pose)
        actual = 1e3 * np.array([at[name] for name in FEATURE_POINTS])
        stored = point_table().rest + point_table().response.readings(pose[None]).reshape(-1, 3)
        assert np.abs(stored - actual)[skin].max() < 1.0
        lift = fap_table().to_faps(pose[None])[0, FAP_INDEX["raise_l_cornerlip_o"]]
        rest = feature_points(head)
        assert lift == pytest.approx(1024 * (at["8.3"] - rest["8.3"])[1] / fapus(rest)["MNS"], abs=15)
