"""The head as WebGL lights it, in Chromium."""

from contextlib import ExitStack

import numpy as np
import pytest
from scipy.ndimage import center_of_mass, gaussian_filter
from support.browser import picture_of, until
from support.look import camera, serving

from hefes_ros.formats.heads import load_head
from hefes_ros.studio.experiment.head import ChosenHead

WIDTH, HEIGHT = 400, 520


@pytest.fixture
def portrait(open_page):
    with ExitStack() as servers:

        def opened(name="", query="", skin="blendshape", stream=None):
            page = open_page(
                f"{servers.enter_context(serving(name, skin, stream))}?painter=webgl{query}", (WIDTH, HEIGHT)
            )
            picture = camera(page)
            picture.page = page
            return picture

        yield opened


def patch(picture, head, pose, x, y, half=(8, 8)):
    """The pixels around the skin that is at x, y when at rest. Lengths are millimetres."""
    skin = np.flatnonzero(head.tissue == 0)
    near = skin[np.linalg.norm(1e3 * head.points[skin, :2] - (x, y), axis=1) < 3]
    return around(picture, head, head.vertices(pose)[near[head.points[near, 2].argmax()]], half)


def around(picture, head, point, half):
    seen = max(0.295, head.points[:, 1].max() + 0.173)
    scale = HEIGHT / seen * 0.9 / (0.9 - point[2])
    middle = np.array([HEIGHT / 2 - scale * (point[1] + 0.168 - seen / 2), WIDTH / 2 + scale * point[0]])
    (top, left), (bottom, right) = (
        np.rint(middle + sign * scale * 1e-3 * np.flip(half)).astype(int) for sign in (-1, 1)
    )
    return picture[top:bottom, left:right].astype(float)


def lines_in(pixels):
    grey = pixels.mean(axis=2)
    return (grey - gaussian_filter(grey, 2.5))[2:-2, 2:-2].std() / grey.mean()


@pytest.mark.parametrize(
    ("unit", "x", "y", "half"),
    [
        ("AU1", 14, 40, (6, 7)),
        ("AU2", 26, 38, (5, 6)),
        ("AU4", 5, 25, (3, 4)),
        ("AU6", 51, -8, (4, 5)),
        ("AU12", 26, -47, (5, 5)),
    ],
)
def test_wrinkles_fade_in_with_their_action_unit_on_its_side_alone(portrait, unit, x, y, half):
    head, show = load_head("european-man"), portrait("european-man")

    def lines(pose):
        picture = show(pose)
        return np.array([lines_in(patch(picture, head, pose, side * x, y, half)) for side in (1, -1)])

    rest, faint, left, right = map(lines, ({}, {f"{unit}L": 0.4}, {f"{unit}L": 1}, {f"{unit}R": 1}))
    assert rest[0] < faint[0] < left[0]
    assert left[0] > 2 * max(rest[0], right[0]) and right[1] > 2 * max(rest[1], left[1])


def test_wrinkles_deepen_with_age_and_only_the_old_have_them_at_rest(portrait):
    found = []
    for name in ("african-boy", "african-man", "african-older-man"):
        head, show = load_head(name), portrait(name)
        found.append([lines_in(patch(show(pose), head, pose, 0, 38, (8, 6))) for pose in ({}, {"AU1": 1})])
    at_rest, raised = np.transpose(found)
    assert raised[0] < raised[1] < raised[2] and at_rest[2] > 2 * at_rest[:2].max()


def test_shadows_follow_the_turn_of_the_head_and_are_red_at_their_edge(portrait):
    head, lit, baked = load_head(), portrait(), portrait(query="&look=simple")

    def beside_nose(show, yaw):
        pose = {"head_yaw": yaw}
        return patch(show(pose), head, pose, 20, -36, (2, 2)).mean(axis=(0, 1))

    # Facing the lamp, the nose shades nothing. Baked shadows cannot know that.
    (facing, front), (baked_facing, baked_front) = (
        [beside_nose(show, yaw) for yaw in (-0.5, 0)] for show in (lit, baked)
    )
    assert facing[1] - front[1] > baked_facing[1] - baked_front[1] + 2
    assert front[0] / front[1] > 1.03 * facing[0] / facing[1]


def test_the_highlight_stays_with_the_light_as_the_eye_turns_and_a_shut_eye_has_none(portrait):
    head, show = load_head("european-man"), portrait("european-man")
    eye = head.landmarks({})["pupil_left"]
    highlights, pupils = [], []
    for pose in ({"eye_yaw": -0.2}, {"eye_yaw": 0.1}):
        is_white = around(show(pose), head, eye, (8, 4)).min(axis=2) > 250
        assert 1 <= is_white.sum() < 25
        highlights.append(center_of_mass(is_white)[1] * 16 / is_white.shape[1])
        pupils.append(1e3 * head.landmarks(pose)["pupil_left"][0])
    assert abs(np.diff(highlights)) < 0.5 * np.diff(pupils)
    assert around(show({"AU43": 1}), head, eye, (8, 4)).min(axis=2).max() < 230


@pytest.mark.parametrize("file", ["valid/AIAN_F_1_Casual.glb", "ict_facekit"])
def test_a_users_head_keeps_its_own_colours(portrait, samples, file):
    lit, simple = (portrait(str(samples / "heads" / file), query)({"AU12": 0.5}) for query in ("", "&look=simple"))
    assert 0.2 < np.abs(lit - simple.astype(int)).mean() < 4
    assert (
        np.corrcoef(*((each - gaussian_filter(each.astype(float), (4, 4, 0))).ravel() for each in (lit, simple)))[0, 1]
        > 0.9
    )


def test_an_experiments_head_stays_simple_with_a_graphics_card(portrait):
    pose = {"AU1": 1, "AU12": 0.7}
    assert np.array_equal(portrait(stream=ChosenHead("", print).stream)(pose), portrait(query="&look=simple")(pose))


def test_the_physical_skin_settles_to_a_wrinkled_face(portrait):
    pytest.importorskip("numba")
    head, show = load_head("european-man"), portrait("european-man", skin="physical")
    smooth = lines_in(patch(show({}), head, {}, 0, 42))
    until(show.page, lambda: lines_in(patch(show({"AU1": 1}), head, {"AU1": 1}, 0, 42)) > 3 * smooth, "wrinkles")


def test_the_picture_comes_back_whole_after_the_graphics_card_was_lost(portrait):
    show = portrait()
    before = show({"AU4": 1, "head_yaw": 0.3})
    show.page.evaluate("""async () => {
      const canvas = document.querySelector("canvas");
      const card = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const next = (event) => new Promise((resolve) => canvas.addEventListener(event, () => setTimeout(resolve)));
      await Promise.all([next("webglcontextlost"), card.loseContext()]);
      await Promise.all([next("webglcontextrestored"), card.restoreContext()]);
    }""")
    until(show.page, lambda: np.array_equal(picture_of(show.page.locator("canvas")), before), "the same picture")
