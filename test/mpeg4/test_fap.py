"""Reading and writing .fap."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.graph import hefes
from support.mocap import UNITS, emotions, single_units, visemes

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import fap_text
from hefes_ros.formats.recordings import read_recording, write_recording
from hefes_ros.synthesis.library import Library
from hefes_ros.timeline.loading import load
from hefes_ros.timeline.sampling import sample
from hefes_ros.timeline.timeline import Stage


def text_of(*frames, header=None, flags=68):
    """Each frame maps FAP numbers to their values."""
    lines = [header or f"2.1 test 25 {len(frames)}"]
    for number, frame in enumerate(frames):
        lines.append(" ".join(str(int(fap + 1 in frame)) for fap in range(flags)))
        lines.append(" ".join([str(number), *(str(frame[fap]) for fap in sorted(frame))]))
    return "\n".join(lines) + "\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8", **options):
        (tmp_path / "in.fap").write_bytes(text.encode(encoding))
        return read_recording(tmp_path / "in.fap", **options)

    return from_text


def poses_of(recording):
    return recording.values @ STANDARD.layout(recording.names).matrix


def there_and_back(poses, folder):
    notes = write_recording(Recording(STANDARD.names, np.arange(len(poses)) / 25, poses), folder / "out.fap", "fap")
    return poses_of(read_recording(folder / "out.fap")), notes


def test_units_expressions_and_visemes_come_back(tmp_path):
    units = [pose for level in (0.2, 1.0) for pose in single_units(level) if not pose[STANDARD.index["AU31"]]]
    angles = STANDARD.pose({"head_yaw": 0.4, "head_pitch": -0.2, "head_roll": 0.1, "eye_yaw": -0.3, "eye_pitch": 0.3})
    blinking = [np.maximum(pose, STANDARD.pose({"AU43": 0.6})) for pose in emotions()[1:3]]
    poses = np.array([*units, *emotions(), *visemes(), angles, angles + emotions()[1], *blinking])
    back, notes = there_and_back(poses, tmp_path)
    assert np.abs(back - poses).max() < 0.05
    assert not notes


def test_random_mixtures_come_back_or_look_the_same(tmp_path):
    random = np.random.default_rng(1)
    units = [name for name in UNITS if name not in ("AU8", "AU27", "AU31", "AU5", "AU39", "AU30R")]
    mixtures = [dict(zip(random.choice(units, 4), random.uniform(0.1, 0.9, 4), strict=True)) for _ in range(300)]
    poses = np.array([STANDARD.pose(mixture) for mixture in mixtures])
    back, _ = there_and_back(poses, tmp_path)
    assert (np.abs(back - poses).max(axis=1) < 0.05).mean() > 0.97
    first = fap_text.read(tmp_path / "out.fap", []).rows
    there_and_back(back, tmp_path)
    assert np.abs(fap_text.read(tmp_path / "out.fap", []).rows - first).max() <= 5


@pytest.mark.parametrize(
    ("pose", "named"),
    [({"AU31": 1}, "AU31"), ({"AU27": 0.5}, "AU27"), ({"AU8": 1}, "AU8"), ({"AU38": 0.5, "AU39": 0.5}, "AU39")],
)
def test_what_does_not_come_back_is_named(tmp_path, pose, named):
    assert named in there_and_back(STANDARD.pose(pose)[None], tmp_path)[1][0]


def test_angles_have_the_standard_s_signs(read):
    turned = read(text_of({23: 20000, 24: 10000, 25: 5000, 48: -10000, 49: 30000, 50: 2000}))
    expected = {"head_yaw": 0.3, "head_pitch": -0.1, "head_roll": 0.02, "eye_yaw": 0.15, "eye_pitch": 0.05}
    assert dict(zip(turned.names, turned.values[0], strict=True)) == pytest.approx(expected)
    assert "different directions" in turned.notes[0]


def test_a_file_claims_only_what_it_sets(read):
    blink = read(text_of({19: 1024, 65: 30}, {}))
    assert blink.names == ("AU5L", "AU43L")
    assert blink.values[:, 1] == pytest.approx([0.94, 0], abs=0.05)
    assert "no channel shows raise_l_ear" in blink.notes


def test_visemes_and_expressions(read):
    library = {name: each.claim(STANDARD)[0] for name, each in Library().expressions.items()}
    frames = {2: "1 63 0 0 0 0"}, {2: "3 21 5 42 0 0"}, {1: "10 14 42 0"}, {1: "1 0 63 0", 2: "1 63 0 0 0 0"}, {2: 6}
    joy, mixed, spoken, closed, lone = poses_of(read(text_of(*frames)))
    assert joy == pytest.approx(library["happiness"])
    assert mixed == pytest.approx((library["anger"] + 2 * library["disgust"]) / 3)
    assert spoken == pytest.approx((2 * visemes()[10] + visemes()[14]) / 3)
    assert closed[[STANDARD.index[name] for name in ("AU12L", "AU25", "AU24L")]] == pytest.approx([0.95, 0, 0.7])
    assert lone == pytest.approx(library["surprise"])


SMILE = [{12: 0, 59: 0, 31: 0}, {12: 150.5, 59: 150, 31: 90}, {12: 300, 59: 300}]


@pytest.mark.parametrize(
    "text",
    [
        text_of(*SMILE).replace("\n", " \r\n"),
        text_of(*SMILE).replace("\n", "\r"),
        text_of(*SMILE).replace(" ", "\t").replace("\n", "\n\n# a remark\n"),
        text_of(*SMILE).replace("150.5", "150,5"),
        "\ufeffA title\n" + text_of(*SMILE, header=r"2.0 C:\My Files\take 2.fap 25.0 3"),
        text_of(*SMILE, flags=69),
        text_of(*SMILE)
        .replace("\n2 300", "\n3 300")
        .replace("\n1 150", "\n2 150")
        .replace("\n0 0 0 0\n", "\n1 0 0 0\n"),
        text_of(*SMILE).replace("\n2 300", "\n0 300"),
        text_of(*SMILE, {3: 5}).rsplit("\n", 2)[0],
    ],
)
def test_the_ways_in_which_files_are_written(read, text):
    clean, odd = read(text_of(*SMILE)), read(text, "utf-16" if "title" in text else "utf-8")
    assert (odd.names, odd.times.tolist()) == (clean.names, [0, 0.04, 0.08])
    assert odd.values == pytest.approx(clean.values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (text_of(*SMILE).replace("300 300", "300"), "line 7: has 1 values .* call for 2"),
        (text_of(*SMILE).replace("150.5", "much"), "line 5: 'much' is not a number"),
        (text_of(*SMILE).replace("150.5", "nan"), "line 5: 'nan' is not a finite"),
        (text_of(*SMILE).replace("150.5", "1e300"), "line 5: .* far past"),
        (text_of(*SMILE, flags=66), "line 2: expected a line of 68 flags"),
        (text_of(*SMILE, header="2.1 x 0 3"), "--fps"),
        (text_of(*SMILE, header="hello"), "line 1: expected a header"),
        (text_of(*SMILE, header="2.1 x 25 99999999"), "limit of 500,000 frames"),
        (text_of(*SMILE) + "0" * 20_000, "line 8: passes the limit"),
        (text_of({2: "9 63 0 0 0 0"}), "line 3: the expression 9 is outside 0..6"),
        (text_of({29: 100}), "sets no FAP that a channel can show"),
        ("2.1 x 25 0\n", "has no frames"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(read, text, message):
    with pytest.raises(FileError, match=message):
        read(text)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.fap").open("w") as file:
        file.write(text_of(*SMILE))
        file.truncate(fap_text.MAX_BYTES + 1)
    with pytest.raises(FileError, match="larger than the limit"):
        read_recording(tmp_path / "big.fap")


@settings(max_examples=40)
@given(st.lists(st.dictionaries(st.integers(3, 68), st.integers(-(10**6), 10**6), min_size=1), min_size=1, max_size=3))
def test_any_values_give_poses_in_range_and_are_written_again_unchanged(tmp_path_factory, frames):
    folder = tmp_path_factory.mktemp("any")
    (folder / "in.fap").write_text(text_of(*[frame | {49: 0} for frame in frames]))
    recording = read_recording(folder / "in.fap")
    assert np.array_equal(STANDARD.clamp(poses_of(recording)), poses_of(recording))
    write_recording(recording, folder / "out.fap", "fap")
    for frame, row in zip(frames, fap_text.read(folder / "out.fap", []).rows, strict=True):
        for fap, value in (frame | {49: 0}).items():
            assert row[fap - 1] == (max(value, 0) if fap in (3, 14, 41, 42, 47) else value)


def test_keyframes_are_sampled_and_gaps_are_reported(tmp_path):
    (tmp_path / "in.csv").write_text("time,AU12,head_yaw\n0,0,0\n1,0.8,0.3\n2,0,\n")
    done = hefes("convert", "in.csv", "out.fap", cwd=tmp_path)
    assert "sampled at 25" in done.stderr and "gaps became" in done.stderr
    assert (tmp_path / "out.fap").read_text().startswith("2.1 hefes 25 51\n")
    assert poses_of(read_recording(tmp_path / "out.fap"))[25] == pytest.approx(
        STANDARD.pose({"AU12": 0.8, "head_yaw": 0.3}), abs=0.03
    )
    with pytest.raises(HefesError, match="limit of 500,000"):
        write_recording(Recording(("AU17",), np.array([0, 86e3]), np.ones((2, 1))), tmp_path / "long.fap", "fap")


def test_converting_needs_no_head(tmp_path):
    (tmp_path / "in.fap").write_text(text_of(*SMILE))
    script = (
        "import sys; from hefes_ros.cli.main import main; main(['convert', 'in.fap', 'out.csv']); print(sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "wrote" in printed and "open3d" not in printed and "default_head" not in printed


def test_every_sample_plays(samples):
    paths = sorted((samples / "mpeg4").glob("*.fap"))
    assert len(paths) >= 6
    for path in paths:
        recording, played = read_recording(path), sample(load(str(path), "", Stage.of({}, None)), 25)
        rows = slice(3, len(recording.times))  # after the attack
        assert poses_of(played)[rows] == pytest.approx(poses_of(recording)[rows], abs=1e-4)


def test_other_heads_emotions_come_out_as_theirs(samples):
    seven = poses_of(read_recording(samples / "mpeg4/ttvs_7_basic_emotion.fap"))
    joy, anger = (poses_of(read_recording(samples / f"mpeg4/xface_{name}.fap"))[15:90] for name in ("joy", "anger"))
    for pose, present, absent in [
        (seven[0], "AU4 AU7", "AU1 AU5 AU12"),
        (seven[1], "AU4 AU7 AU10L", "AU2 AU5 AU12"),
        (seven[2], "AU1 AU4 AU5 AU25", "AU7 AU12"),
        (seven[3], "AU1 AU4 AU15", "AU2 AU5 AU12"),
        (seven[4], "AU1 AU2 AU5 AU25", "AU7 AU12 AU15"),
        (seven[5], "AU12 AU25", "AU4 AU15"),
        (np.median(joy, axis=0), "AU6 AU12", "AU4 AU15"),
        (np.median(anger, axis=0), "AU4 AU5", "AU6 AU12"),
    ]:
        assert pose[STANDARD.layout(present.split()).claimed].min() > 0.2, present
        assert pose[STANDARD.layout([*absent.split(), "AU11", "AU13", "AU21", "AU34"]).claimed].max() < 0.12, present
    assert np.abs(seven[6]).max() < 0.06
