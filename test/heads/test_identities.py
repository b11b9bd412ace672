import numpy as np
import pytest
from support.graph import hefes

from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.identities import read_identities
from hefes_ros.avatar.makehuman.parts import Obstacle
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.heads import load_head
from hefes_ros.synthesis.library import Library

FORWARD = np.array([0.0, 0.0, 1.0])


@pytest.fixture(scope="module", params=list(read_identities()))
def head(request):
    return load_head(request.param)


def skin_of(head, points):
    return Obstacle(points, head.triangles[head.tissue[head.triangles[:, 0]] == Tissue.SKIN])


def uncovered(head, pose, is_chosen):
    points = head.vertices(pose)
    return ~skin_of(head, points).blocks(points[is_chosen], FORWARD)


def test_lids_open_and_shut(head):
    is_eye = np.isin(head.tissue, (Tissue.LEFT_EYE, Tissue.RIGHT_EYE))
    assert uncovered(head, {}, is_eye).mean() > 0.35
    upper_face = [channel.region in ("brows", "lids", "cheeks", "nose", "eyes") for channel in STANDARD.channels]
    for extremes in [0, *np.random.default_rng(0).choice([-1.0, 1.0], (4, len(STANDARD)))]:
        assert not uncovered(head, np.multiply(extremes, upper_face) + STANDARD.pose({"AU43": 2}), is_eye).any()


def test_no_eyeball_shows_through_the_skin_under_the_eye(head):
    corners = head.triangles[head.tissue[head.triangles[:, 0]] == Tissue.LEFT_EYE]
    squints = [{"AU6": 1, "AU7": 1, "AU9": 1, "AU10": 1, "AU12": 1, "eye_pitch": pitch} for pitch in (-0.4, 0, 0.4)]
    for pose in [*squints, *(Library().get(name).action_units for name in ("happy", "angry", "disgusted"))]:
        points = head.vertices(pose)
        ball = np.concatenate([points[corners].mean(axis=1), points[np.unique(corners)]])
        margin = points[head.margins["lower_lid_left"]]
        is_under = ball[:, 1] < np.interp(ball[:, 0], margin[:, 0], margin[:, 1]) - 0.002
        is_under &= (ball[:, 0] > margin[1, 0]) & (ball[:, 0] < margin[-2, 0])
        assert skin_of(head, points).blocks(ball[is_under], FORWARD).all(), pose


def test_lashes_stay_out_of_the_skin(head):
    is_tip = (head.tissue == Tissue.HAIR) & (head.binding @ np.ones(len(head.cage)) > 1.09)  # only they swing out
    is_upper_tip = is_tip & (head.colours.max(axis=1) < 0.01)
    assert is_upper_tip.sum() > 300
    for pose in ({}, {"AU43": 0.5}, {"AU43": 1}, {"AU5": 1}, {"AU6": 1, "AU12": 1}):
        assert uncovered(head, pose, is_upper_tip).mean() > 0.97, pose


def test_no_teeth_show_through_a_shut_mouth_or_the_cheeks(head):
    is_mouth = head.tissue == Tissue.MOUTH
    assert uncovered(head, {}, is_mouth).mean() < 0.015
    assert not uncovered(head, {"AU12": 1, "AU26": 0.5}, is_mouth & (np.abs(head.points[:, 0]) > 0.033)).any()


def test_the_list_covers_every_age_and_sex_of_each_ancestry():
    rows = [line.split() for line in hefes("head", "list").stdout.splitlines()[2:]]
    assert len({tuple(row[1:4]) for row in rows}) == len(rows) == 3 * 3 * 2
    assert ["asian-girl", "asian", "child", "female"] in [row[:4] for row in rows]
