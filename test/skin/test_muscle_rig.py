import numpy as np
import pytest

from hefes_ros.avatar.head import as_pose
from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.skin.muscle_rig import DEFAULT_RIG, read_muscle_rig
from hefes_ros.avatar.skin.muscles import Linear, Sphincter
from hefes_ros.avatar.wrinkles import UNITS
from hefes_ros.avatar.wrinkles_cache import load_wrinkles
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.channels import STANDARD


@pytest.fixture
def edited(tmp_path):
    def write(old, new):
        assert old in DEFAULT_RIG.read_text()
        (tmp_path / "mine.yaml").write_text(DEFAULT_RIG.read_text().replace(old, new, 1))
        return tmp_path / "mine.yaml"

    return write


def test_every_facial_channel_has_muscles_and_every_muscle_a_channel():
    rig = read_muscle_rig()
    assert rig.gains[: len(STANDARD)].any(axis=(1, 2))[STANDARD.facial].all()
    assert rig.gains.any(axis=(0, 2)).all()


def test_the_lips_seal_no_further_than_the_jaw_has_opened():
    rig = read_muscle_rig()
    seal = list(rig.muscles).index("mentalis_seal")
    found = [rig.contractions(as_pose({"AU8": 1, "AU27": jaw}))[seal, 0] for jaw in (0, 0.3, 1)]
    assert found == pytest.approx([0, 0.3, 0.75])


def test_a_linear_muscle_pulls_towards_its_attachment_within_its_zone():
    muscle = Linear(np.array([0.0, 40, 0]), np.zeros(3), np.array([10.0, 20, 10]), pull=5.0)
    centre, beside, outside = muscle.field(np.array([[0.0, 0, 0], [5, 0, 0], [10.5, 0, 0]]))
    assert centre == pytest.approx([0, 5, 0], abs=1e-5)
    assert beside / np.linalg.norm(beside) == pytest.approx(np.array([-5, 40, 0]) / np.hypot(5, 40))
    assert 0 < np.linalg.norm(beside) < 5 and not outside.any()


def test_a_sphincter_draws_a_ring_in():
    centre, ring = np.array([30.0, 0, 0]), np.array([[8.0, 0, 0], [0, 8, 0], [-8, 0, 0], [0, -8, 0]])
    field = Sphincter(centre, np.full(3, 16.0), np.array([0.5, 0.5, 0])).field(centre + ring)
    assert field == pytest.approx(-0.5 * 0.75**3 * ring)


def test_an_edited_rig_takes_effect(head, skin, edited):
    halved = MovingSkin(head, str(edited("AU11: {zygomaticus_minor: 1}", "au11: {Zygomaticus_Minor: 0.5}")))
    assert np.array_equal(halved.settle({"AU11": 1}), skin.settle({"AU11": 0.5}))


def test_wrinkles_follow_each_edit_of_a_users_rig(head, edited, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    usual = "AU2: {frontalis_lateral: 1, frontalis_temporal: 1}"
    for line, has_wrinkles in ((usual, True), ("AU2: {frontalis_lateral: 0}", False)):
        assert load_wrinkles(head, str(edited(usual, line)))[UNITS.index("AU2"), ..., 2].any() == has_wrinkles


@pytest.mark.parametrize("kind, cause", [("physcal", "did you mean 'physical'"), ("nowhere.YML", r"nowhere\.YML")])
def test_a_skin_that_is_neither_a_kind_nor_a_rig_is_refused(head, kind, cause):
    with pytest.raises(HefesError, match=cause):
        MovingSkin(head, kind)


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("{zygomaticus_minor: 1}", "{zygomaticus_minr: 1}", "did you mean 'zygomaticus_minor'"),
        ("{zygomaticus_minor: 1}", "{zygomaticus_minor: 3}", "outside 0..1"),
        ("{zygomaticus_minor: 1}", "{zygomaticus_minor:X: 1}", "L or R"),
        ("AU11:", "AU111:", "unknown channel"),
        ("    linear:", "    liner:", "did you mean 'linear'"),
        ("zone: [", "zone: [1, ", "three numbers"),
        ("zone: [", "zone: [-", "outside 1..500"),
        ("on: off_lids", "on: ears", "unknown value"),
        ("damping: 0.45", "damping: 0", "outside 0.1..2"),
        ("mentalis_seal: digastric", "mentalis_seal: jaw", "unknown muscle"),
        ("version: 1", "version: 2", "newer hefes_ros"),
        ("chin: [0, -97.1, 17.6]", "chin: [0, 0, 0]", "from the top down"),
    ],
)
def test_a_mistake_is_named_with_its_line(edited, old, new, cause):
    with pytest.raises(FileError, match=rf"mine\.yaml, line \d+.*{cause}"):
        read_muscle_rig(edited(old, new))
