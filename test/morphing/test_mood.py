from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import brentq
from support.simulation import simulate

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import AffectPoint, Expression
from hefes_ros.morphing.joystick import JoystickSettings
from hefes_ros.morphing.mood import Mood
from hefes_ros.morphing.profile import read_profile
from hefes_ros.morphing.space import EmotionalSpace
from hefes_ros.synthesis.library import Library

LIBRARY = Library("/nonexistent").expressions
GAPE = {"gape": Expression("gape", {"AU26": 1.0}, AffectPoint(1, 0))}


def felt(profile, point_at, seconds, expressions=LIBRARY):
    """`point_at(now)` gives a point or None, 25 times a second."""
    mood = Mood()
    mood.configure(EmotionalSpace(expressions.values()), profile)
    return simulate(
        lambda now, _: [replace(mood.request(point, "a", now), attack=0.08)] if (point := point_at(now)) else [],
        seconds,
        calls_per_second=25,
    )


def test_dominance_separates_fear_from_anger():
    space, stretcher, tightener = EmotionalSpace(LIBRARY.values()), STANDARD.index["AU20L"], STANDARD.index["AU7L"]
    meek, bold = space.pose(-0.57, 0.6, -0.4), space.pose(-0.57, 0.6, 0.3)
    assert meek[stretcher] > 0.9 * LIBRARY["fear"].action_units["AU20L"] > 0.05 > bold[stretcher]
    assert bold[tightener] > 0.9 * LIBRARY["anger"].action_units["AU7L"]


def test_expressions_may_stand_at_the_corners_of_the_cube():
    corners = [(v, a, d) for v in (-1, 1) for a in (-1, 1) for d in (-1, 1)]
    space = EmotionalSpace(
        Expression(f"corner_{i}", {STANDARD.names[i]: 1}, AffectPoint(*c)) for i, c in enumerate(corners)
    )
    assert np.array([space.pose(*np.multiply(corner, 0.5))[:8] for corner in corners]) == pytest.approx(
        np.eye(8) / 2, abs=0.001
    )


@pytest.mark.parametrize("is_streamed", [False, True])
def test_an_emotion_rises_at_its_attack_rate_to_its_bezier_response_and_falls_at_its_decay_rate(tmp_path, is_streamed):
    (tmp_path / "mine.yaml").write_text(
        "version: 1\nemotions:\n  gape: {attack: 0.5, decay: 0.25, response: [0.1, 0.6, 0.4, 1]}\n"
    )

    def point_at(now):
        return ((0.5, 0) if now < 3 else (0, 0)) if is_streamed or now in (0, 3) else None

    def bezier(t, first, second):
        return 3 * first * t * (1 - t) ** 2 + 3 * second * t**2 * (1 - t) + t**3

    level = bezier(brentq(lambda t: bezier(t, 0.1, 0.4) - 0.5, 0, 1), 0.6, 1)
    times, channels = felt(read_profile(str(tmp_path / "mine.yaml"), GAPE), point_at, 8, GAPE)
    expected = np.where(times < 3, np.minimum(0.5 * times, level), np.maximum(level - 0.25 * (times - 3), 0))
    assert channels["AU26"] == pytest.approx(expected, abs=0.02)


def test_the_three_shipped_profiles_differ_visibly():
    def story(now):
        return {0: (0.55, 0.35), 2: (-0.35, 0.4), 4: (0, 0)}.get(now)

    faces = [
        np.array(list(felt(read_profile(name), story, 6)[1].values())) for name in ("cheerful", "irritable", "reserved")
    ]
    for first, second in combinations(faces, 2):
        assert np.mean(np.abs(first - second).max(axis=0) > 0.3) > 0.4  # well over a FACS step, much of the time


def test_a_faulty_profile_is_explained(tmp_path):
    with pytest.raises(HefesError, match="did you mean 'cheerful'"):
        read_profile("cheerfull")
    (tmp_path / "mine.yaml").write_text("emotions:\n  hapy: {attack: 1}\n")
    with pytest.raises(FileError, match=r"line 2.*did you mean 'happy'"):
        read_profile(str(tmp_path / "mine.yaml"), LIBRARY)


def test_the_joystick():
    assert JoystickSettings().point([-0.5, 1.0], []) == [0.5, 1.0]  # right and up
    assert JoystickSettings().point([0.03, -0.03], []) is None
    guarded = JoystickSettings(joy_button=1, joy_dominance_axis=2)
    assert [guarded.point([0, 1, -1], buttons) for buttons in ([1, 0], [], [0, 1])] == [None, None, [0, 1, -1]]
    with pytest.raises(HefesError, match="no axis 2"):
        guarded.point([0, 1], [0, 1])
