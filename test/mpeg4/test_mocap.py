"""Motion capture. Every face here is simulated, on the avatar's mesh."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support import mocap
from support.graph import hefes
from support.mocap import POINTS, captured, errors, markers_on, performance, write_c3d, write_csv, write_trc

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.feature_points import feature_points
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.mpeg4 import FAP_INDEX, fapus
from hefes_ros.formats import fap_text
from hefes_ros.formats.frames import Reading, read_head
from hefes_ros.formats.mocap import marker_files
from hefes_ros.formats.mocap.naming import place_of
from hefes_ros.formats.recordings import read_recording, write_recording

NAMES = list(POINTS)


@pytest.fixture(scope="module")
def truth():
    return performance(mocap.emotions()[1:6], seconds=0.6)


@pytest.fixture(scope="module")
def clean(head, truth):
    return markers_on(head, truth)


@pytest.fixture
def seen(clean):
    return captured(clean)


def column(recording, name):
    return recording.values[:, recording.names.index(name)]


@pytest.mark.parametrize(("identity", "most"), [("default", 0.07), ("african-man", 0.1)])
def test_markers_on_the_avatar_give_the_action_units_back(tmp_path, identity, most):
    truth = performance([*mocap.emotions()[1:8], *mocap.visemes()[1::2], *mocap.single_units()], seconds=0.6)
    seen = captured(markers_on(load_default_head(identity=identity), truth))
    overall, active, by_channel = errors(read_recording(write_trc(tmp_path / "take.trc", seen)), truth)
    assert overall < 0.04 and active < most and max(by_channel.values()) < 0.3


def test_the_avatar_s_head_pose_comes_back(tmp_path, truth, seen):
    recording = read_recording(write_trc(tmp_path / "take.trc", seen), neutral=0)
    found = Rotation.from_euler("YXZ", np.column_stack([column(recording, name) for name in mocap.HEAD_ANGLES]))
    wanted = Rotation.from_euler("YXZ", truth[:, [STANDARD.index[name] for name in mocap.HEAD_ANGLES]])
    assert (found.inv() * wanted[5].inv() * wanted).magnitude().max() < 0.015


def test_faps_are_the_avatar_s_movements_in_its_fapus(tmp_path, head, truth, seen):
    write_recording(read_recording(write_trc(tmp_path / "take.trc", 1.3 * seen)), tmp_path / "out.fap", "fap")
    written, rest = fap_text.read(tmp_path / "out.fap", []), feature_points(head)
    for row in (70, 130, 190, 250, 310):
        at = feature_points(head, truth[row] * STANDARD.facial)
        for name, point, unit in (("raise_l_cornerlip_o", "8.3", "MNS"), ("raise_r_i_eyebrow", "4.2", "ENS")):
            wanted = 1024 * (at[point] - rest[point])[1] / fapus(rest)[unit]
            assert written.rows[row, FAP_INDEX[name]] == pytest.approx(wanted, abs=35)
    assert written.rate == 100


@pytest.mark.parametrize("write", [write_c3d, write_csv, mocap.write_vicon_csv])
def test_every_kind_of_file_gives_the_same_avatar(tmp_path, seen, write):
    usual, other = read_recording(write_trc(tmp_path / "a.trc", seen)), read_recording(write(tmp_path / "b", seen))
    assert other.times == pytest.approx(usual.times)
    assert other.values == pytest.approx(usual.values, abs=0.01)


@pytest.mark.parametrize("axes", [np.eye(3) / 1000, np.eye(3)[[2, 0, 1]] / 25.4, np.diag([1.0, 1.0, -1.0])])
def test_units_and_axes_make_no_difference_to_the_avatar(tmp_path, seen, axes):
    usual = read_recording(write_csv(tmp_path / "a.csv", seen))
    other = read_recording(write_csv(tmp_path / "b.csv", seen @ axes))
    assert other.values == pytest.approx(usual.values, abs=0.02)
    assert any("left-handed" in note for note in other.notes) == (np.linalg.det(axes) < 0)


def test_the_avatar_needs_no_reference_markers(tmp_path, truth, seen):
    recording = read_recording(write_trc(tmp_path / "take.trc", seen[:, 4:], NAMES[4:]))
    assert errors(recording, truth)[1] < 0.08


def test_the_avatar_s_neutral_face_is_found_in_a_take_that_mostly_smiles(tmp_path, head):
    level = np.interp(np.arange(600) / 100, [0, 3, 3.3, 3.8, 4.1], [1, 1, 0, 0, 0.8])
    truth = np.outer(level, mocap.emotions()[1])
    recording = read_recording(write_trc(tmp_path / "take.trc", captured(markers_on(head, truth))))
    assert errors(recording, truth)[1] < 0.08


def test_the_avatar_s_neutral_face_from_another_take(tmp_path, head):
    truth = np.tile(mocap.emotions()[1], (50, 1))
    write_c3d(tmp_path / "rest.c3d", captured(markers_on(head, 0 * truth), seed=1)[:, ::-1], NAMES[::-1])
    take = write_trc(tmp_path / "take.trc", captured(markers_on(head, truth)))
    (tmp_path / "markers.yaml").write_text("version: 1\nneutral: rest.c3d\n")
    assert errors(read_recording(take), truth)[1] < 0.1
    for neutral, message in (
        ("soon", "neither a time"),
        (9, "lies outside"),
        (tmp_path / "markers.yaml", "no markers"),
    ):
        with pytest.raises(HefesError, match=message):
            read_recording(take, neutral=neutral)


def test_long_gaps_and_ghosts_on_the_avatar(tmp_path, truth, seen):
    brow = [index for index, name in enumerate(NAMES) if name.startswith("left_brow")]
    seen[100:160, brow], seen[200:240], seen[60:63, 0], seen[80, 20] = np.nan, 0.0, seen[60:63, 0] + 70, 5.0
    recording = read_recording(write_trc(tmp_path / "take.trc", seen))
    assert np.isnan(column(recording, "AU2L")[100:160]).all() and np.isnan(recording.values[200:240]).all()
    for rows in (slice(0, 190), slice(255, None)):
        assert column(recording, "AU12L")[rows] == pytest.approx(truth[rows, STANDARD.index["AU12L"]], abs=0.2)
    assert any("cannot be" in note for note in recording.notes)


def test_dropped_rows_keep_the_avatar_s_time(tmp_path, truth, seen):
    lines = write_csv(tmp_path / "take.csv", seen).read_text().splitlines()
    (tmp_path / "take.csv").write_text("\n".join(line for row, line in enumerate(lines) if row % 17 != 5) + "\n")
    recording = read_recording(tmp_path / "take.csv")
    assert recording.times == pytest.approx(np.arange(len(truth)) / 100)
    assert errors(recording, truth)[1] < 0.08


def test_the_avatar_s_time_in_milliseconds_and_a_lost_column(tmp_path, seen):
    text = write_csv(tmp_path / "take.csv", seen[:30], rate=0.1).read_text()
    with pytest.raises(FileError, match="10 s apart; head milliseconds `time_ms`"):
        read_recording(tmp_path / "take.csv")
    (tmp_path / "take.csv").write_text(text.replace("nose_tip_z", "remark"))
    with pytest.raises(FileError, match="lacks one of the x, y and z columns of 'nose_tip'"):
        read_recording(tmp_path / "take.csv")
    (tmp_path / "take.csv").write_text(text.replace("time", "Time (ms)"))
    assert read_recording(tmp_path / "take.csv", neutral=0).times[-1] == pytest.approx(0.29)


@pytest.mark.parametrize(
    ("place", "names"),
    [
        ("8.3", ["8.3", "FP8_3", "fdp 8.3", "LMouthCorner", "mouth_corner_l", "Lip Left", "L.Mouth"]),
        ("4.2", ["RInnerBrow", "eyebrow_in_R", "brow_right_inner"]),
        ("2.10", ["2.10", "Chin"]),
        ("8.1", ["UpperLip", "lip_top_center"]),
        ("8.6", ["UpperLip_R"]),
        ("head", ["LFHD", "Head3", "ref_1", "RHead", "headband-a"]),
        (None, ["LASI", "8.30", "M17", "forehead", "heart"]),
    ],
)
def test_names_that_are_known(place, names):
    assert [place_of(name) for name in names] == [place] * len(names)


def test_a_marker_file_places_the_avatar_s_other_names(tmp_path, seen):
    names = [f"M{number}" for number in range(len(NAMES))]
    write_trc(tmp_path / "take.trc", seen, names)
    assert "say with --markers where these sit: 'M0'" in hefes("convert", "take.trc", "o.csv", cwd=tmp_path).stderr
    places = ["head"] * 4 + list(POINTS.values())[4:]
    entries = "".join(f"  {name.lower()}: {place}\n" for name, place in zip(names, places, strict=True))
    (tmp_path / "set.yaml").write_text("version: 1\nmarkers:\n" + entries)
    assert hefes("convert", "take.trc", "o.csv", "--markers", "set.yaml", cwd=tmp_path).returncode == 0
    usual = read_recording(write_trc(tmp_path / "usual.trc", seen))
    assert read_recording(tmp_path / "o.csv").values == pytest.approx(usual.values, abs=0.02)
    for text, message in [
        (entries.replace("m5: 4.2", "m5: 4.1"), "'M4' and 'M5' are both"),
        (entries.replace("m5: 4.2", "m5: 10.1"), "'M5' lies about .* from point 10.1"),
        (entries.replace("m5: 4.2", "m5: knee"), r"line 8 .* 'knee' is no place"),
    ]:
        (tmp_path / "take.markers.yaml").write_text("version: 1\nmarkers:\n" + text)
        with pytest.raises(FileError, match=message):
            read_recording(tmp_path / "take.trc")


def test_two_avatars_need_a_choice(tmp_path, truth, seen, clean):
    names = [f"{subject}:{name}" for subject in "AB" for name in NAMES]
    path = write_trc(tmp_path / "two.trc", np.hstack([clean[:1].repeat(len(seen), 0), seen]), names)
    with pytest.raises(FileError, match=r"0 \('A'\), 1 \('B'\); choose one with --face"):
        read_recording(path)
    assert errors(read_recording(path, face=1), truth)[1] < 0.08


def test_damaged_and_oversized_files_of_the_avatar(tmp_path, seen):
    content = write_c3d(tmp_path / "take.c3d", seen[:60]).read_bytes()
    (tmp_path / "take.c3d").write_bytes(content[:-5000])
    assert any("cut short" in note for note in read_recording(tmp_path / "take.c3d").notes)
    random = np.random.default_rng(0)
    for _ in range(40):
        damaged = np.frombuffer(content, np.uint8).copy()
        damaged[random.integers(2, 2000, 6)] = random.integers(0, 256, 6)
        (tmp_path / "take.c3d").write_bytes(damaged.tobytes())
        try:
            assert len(read_recording(tmp_path / "take.c3d", neutral=0).times) <= 80
        except FileError as error:
            assert "take.c3d" in str(error)
    text = write_trc(tmp_path / "take.trc", seen[:9]).read_text()
    for old, new, message in [
        ("\t9\t37", "\t90000000\t37", "pass the limit"),
        ("\n9\t", "\n90000000\t", "pass the limit"),
        ("\n4\t", "\n2\t", "line 10: its Frame# .* does not rise"),
        ("\n4\t0.030\t", "\n4\t0.030\tx", "line 10, column 'head_left X"),
    ]:
        (tmp_path / "take.trc").write_text(text.replace(old, new))
        with pytest.raises(FileError, match=message):
            read_recording(tmp_path / "take.trc")


def test_a_c3d_longer_than_its_header_can_count(tmp_path):
    content = write_c3d(tmp_path / "take.c3d", np.ones((32, 1, 3)), ["chin"]).read_bytes()
    content = content[:8] + b"\xff\xff" + content[10:] + content[-512:] * 2099
    (tmp_path / "take.c3d").write_bytes(content)
    take = marker_files.recognised(tmp_path / "take.c3d", content).take([0], Reading(tmp_path / "take.c3d"))
    assert take.positions.shape == (67_200, 1, 3) and (take.positions == 1).all()


def test_a_written_take_reads_back(tmp_path):
    (tmp_path / "in.csv").write_text("time,AU12,AU4L,head_yaw\n0,0,0,0\n0.5,0,0,0\n1,0.8,0.5,0.3\n")
    assert hefes("convert", "in.csv", "take.trc", cwd=tmp_path).returncode == 0
    back = read_recording(tmp_path / "take.trc", neutral=0)
    wanted = STANDARD.pose({"AU12": 0.8, "AU4L": 0.5, "head_yaw": 0.3})
    assert back.values[-1] @ STANDARD.layout(back.names).matrix == pytest.approx(wanted, abs=0.05)


@pytest.mark.parametrize(
    ("name", "rate", "shape", "first_name", "first"),
    [
        ("opensim_walk.trc", 100, (238, 41), "R.Shoulder", (-652.630, 1529.542, -94.520)),
        ("opensim_swing.trc", 60, (14, 41), "R.ASIS", (-26.4161, -31.4135, 132.1758)),
        ("pyomeca_commas.trc", 100, (None, 51), "ASISl", (733.7041, 80.9832, 191.8668)),
        ("pyomeca_vicon.csv", 100, (580, 51), "boite:gauche_ext", (44.1628, -276.862, 675.697)),
        ("pyomeca_vicon.c3d", 100, (580, 51), "boite:gauche_ext", (44.1628, -276.862, 675.697)),
    ],
)
def test_other_programs_files(samples, name, rate, shape, first_name, first):
    if not (path := samples / "mocap" / name).exists():
        pytest.skip("the samples have no motion capture")
    file = marker_files.recognised(path, read_head(path))
    take = file.take(range(len(file.names())), Reading(path))
    assert (take.rate, file.names()[0]) == (rate, first_name)
    assert take.positions.shape[:2] == (shape[0] or len(take.positions), shape[1])
    assert take.positions[0, 0] == pytest.approx(first, abs=1e-3)
    with pytest.raises(FileError, match="known as points on a face"):  # they are of bodies
        read_recording(path)
