import numpy as np
import pytest
from PIL import Image
from support.avatar import eye_areas, eyes_shut, smiles
from support.graph import hefes

from hefes_ros.avatar.renderer import Renderer
from hefes_ros.avatar.still import render_stills
from hefes_ros.facs.channels import STANDARD
from hefes_ros.synthesis.library import Library


def test_every_channel_shows(renderer):
    rest = renderer.render({}).astype(int)
    changed = {name: (np.abs(renderer.render({name: 1}) - rest).max(axis=2) > 8).sum() for name in STANDARD.names}
    assert [name for name, pixels in changed.items() if pixels < 60] == []


@pytest.mark.parametrize("name", ["neutral", "happiness", "sadness", "anger", "fear", "surprise", "disgust"])
def test_only_happiness_smiles_and_a_blink_shuts_any_eyes(renderer, name):
    pose = dict(Library().get(name).action_units)
    frame = renderer.render(pose)
    assert (smiles(frame), eyes_shut(frame)) == (name == "happiness", False)
    assert eyes_shut(renderer.render(pose | {"AU43L": 1, "AU43R": 1}))


def test_no_eye_shows_through_shut_lids(renderer):
    upper_face = [channel.region in ("brows", "lids", "cheeks", "nose", "eyes") for channel in STANDARD.channels]
    for extremes in np.random.default_rng(0).choice([-1.0, 1.0], (20, len(STANDARD))):
        assert eyes_shut(renderer.render(extremes * upper_face + STANDARD.pose({"AU43": 2})))


def test_a_physical_skin_carries_its_motion_through_a_film_but_not_between_stills(head):
    pytest.importorskip("numba")
    poses = [{}, *[{"AU26": 1}] * 2]
    film, stills = (list(render_stills(head, poses, 96, 96, "physical", rate)) for rate in (60, None))
    assert film[0] == stills[0] and film[1] != film[2] and stills[1] == stills[2]


def test_the_face_s_left_is_on_the_picture_s_right(renderer):
    left, right = eye_areas(renderer.render({"AU43L": 1}))
    assert left < 0.02 < 0.5 < right


def test_closing_one_renderer_leaves_another_working(head, renderer):
    before = renderer.render({})
    with Renderer(head, 101, 77) as other:
        assert other.render({}).shape == (77, 101, 3)
    np.testing.assert_array_equal(renderer.render({}), before)


@pytest.mark.parametrize(
    ("words", "size"),
    [("happy OUT", (640, 480)), ("--affect 0.8 0.5 OUT", (640, 480)), ("6+12 --size 301x400 OUT", (301, 400))],
)
def test_the_command_draws_a_smile(head, tmp_path, words, size):
    result = hefes("render", *words.replace("OUT", "face.PNG").split(), cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    with Image.open(tmp_path / "face.PNG") as picture:
        assert picture.size == size
        assert smiles(np.asarray(picture))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("hapy a.png", "did you mean"),
        ("happy a.txt", "ending in one of .png"),
        ("happy sad a.png", "one word too many"),
        ("a.png", "give either an expression"),
        ("happy a.png --head asian-gril", "did you mean 'asian-girl'"),
        ("happy a.png --skin fysical", "did you mean 'physical'"),
        ("happy a.png --size big", "as in 640x480"),
        ("happy a.png --size 9999x10", "outside 16..4096"),
    ],
)
def test_the_command_names_a_mistake(tmp_path, words, cause):
    result = hefes("render", *words.split(), cwd=tmp_path)
    assert result.returncode == 1
    assert cause in result.stderr
    assert not list(tmp_path.glob("a.*"))


def test_a_folder_for_the_frames_may_follow_an_option(head, tmp_path):
    (tmp_path / "a.yaml").write_text("version: 1\ntracks: {face: [{at: 0, expression: happy}]}\n")
    result = hefes("render", "a.yaml", "--size", "32", "--rate", "2", "frames", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert list(tmp_path.glob("frames/*.png"))


def test_the_command_says_what_to_install(missing, tmp_path):
    result = hefes("render", "happy", tmp_path / "face.png")
    assert result.returncode == 1
    assert missing in result.stderr
    assert "Traceback" not in result.stderr
