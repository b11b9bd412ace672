"""One small input for each kind of failure that fuzzing found."""

import json
import struct

import numpy as np
import pytest
from fuzz.recordings import markers
from fuzz.seeds import saved
from support import experiment, mocap

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.yaml_file import read_yaml
from hefes_ros.experiment.setup import Setup
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.blendshapes import named_pose
from hefes_ros.formats.recordings import read_recording
from hefes_ros.formats.rigging_file import mapping_of, open_rigging
from hefes_ros.pipeline.parameter_file import read_parameters
from hefes_ros.timeline.loading import load
from hefes_ros.timeline.timeline import Stage

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
OPENFACE = "frame,timestamp,success,AU01_r\n0,0,1,2\n1,{},1,2\n"
NO_PATHS = ["a\0b", "x" * 300, "a/" * 3000]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OPENFACE.format("1e308"), "line 3, column 'timestamp': '1e308' is far past"),
        (OPENFACE.format("1e-310"), "its time does not advance"),
        ("time,AU12,mouthSmileLeft,AU51\n0,0,0,1.7e308\n", "line 2, column 'AU51'.*far past"),
        ('[{"time": 0, "blendshapes": {"jawOpen": -1.7e308}}]', "frame 1.*absurdly large"),
    ],
)
def test_a_number_that_would_overflow_is_refused(tmp_path, text, cause):
    with pytest.raises(FileError, match=cause):
        read_recording(saved(tmp_path / "take", text))


def test_the_largest_number_still_marks_a_lost_marker(tmp_path):
    lost, huge = markers(), markers()
    lost[5, 8], huge[5, 8] = np.nan, 1.7e308
    first, second = (read_recording(mocap.write_trc(tmp_path / "take.trc", each)) for each in (lost, huge))
    np.testing.assert_array_equal(first.values, second.values)


def test_a_stated_rate_of_next_to_nothing_gives_way_to_the_times(tmp_path):
    text = mocap.write_trc(tmp_path / "take.trc", markers()).read_text()
    assert "\n100\t" in text
    first, second = (saved(tmp_path / f"{rate}.trc", text.replace("\n100\t", f"\n{rate}\t")) for rate in (100, 5e-324))
    np.testing.assert_array_equal(read_recording(first).times, read_recording(second).times)


def test_a_signalling_nan_marks_a_lost_marker(tmp_path):
    pytest.importorskip("c3d")
    positions = markers()
    positions[5, 8] = 1234.5
    content = mocap.write_c3d(tmp_path / "take.c3d", positions).read_bytes()
    damaged = content.replace(np.float32(1234.5).tobytes(), b"\0\0\xa0\x7f")
    assert damaged != content
    assert np.isfinite(read_recording(saved(tmp_path / "take.c3d", damaged)).values).all()


def test_a_signalling_nan_is_a_gap_in_a_live_frame():
    (signalling,) = struct.unpack("<d", struct.pack("<Q", 0x7FF4 << 48))
    first, second = (named_pose(["jawOpen", "AU12"], [0.5, gap], STANDARD)[0] for gap in (signalling, np.nan))
    np.testing.assert_array_equal(first, second)


def test_a_slip_in_a_frame_s_time_does_not_make_an_hour_of_gaps(tmp_path):
    text = mocap.write_csv(tmp_path / "take.csv", markers()).read_text()
    with pytest.raises(FileError, match="line 13: skips 359,989 frames, in a take of 12 rows"):
        read_recording(saved(tmp_path / "take.csv", text.replace("\n0.1100,", "\n3600,")))


@pytest.mark.parametrize("kind", ["circle", "wide", "deep"])
def test_aliases_cannot_multiply(tmp_path, kind):
    lines = {
        "circle": ["n1: &n1 [*n1]"],
        "wide": [f"n{n + 1}: &n{n + 1} [{f'*n{n}, ' * 10}]" for n in range(9)],
        "deep": [f"n{n + 1}: &n{n + 1} [*n{n}]" for n in range(40)],
    }
    with pytest.raises(FileError, match="its aliases pass the limit"):
        read_yaml(saved(tmp_path / "a.yaml", "\n".join(["n0: &n0 1", *lines[kind]])))


@pytest.mark.parametrize("name", [*NO_PATHS, "~no-such-user/a"], ids=range(4))
def test_text_that_names_no_file_is_refused(tmp_path, name):
    for kind in ("recording", "speech"):
        with pytest.raises(FileError, match=rf"line 1 \(tracks.a.{kind}\).*cannot (name a file|be read)"):
            load("", json.dumps({"tracks": {"a": [{"at": 0, kind: name}]}}), Stage({}))
    with pytest.raises(HefesError, match=r"cannot (name a file|be read)"):
        load(name, "", Stage({}))
    with pytest.raises(FileError, match=r"cannot (name a file|be read)"):
        open_rigging(mapping_of(saved(tmp_path / "head.yaml", json.dumps({"version": 1, "model": name}))))
    mapping = saved(tmp_path / "markers.yaml", json.dumps({"neutral": name}))
    with pytest.raises(HefesError, match=r"cannot name a file|neither a time"):
        read_recording(mocap.write_trc(tmp_path / "take.trc", markers()), markers=mapping)


@pytest.mark.parametrize("value", ["!!int ''", "!!bool maybe", "!!timestamp x", "9" * 400], ids=range(4))
def test_a_parameter_that_cannot_be_made_is_refused(tmp_path, value):
    path = saved(tmp_path / "params.yaml", f"animation: {{ros__parameters: {{rate: {value}}}}}")
    with pytest.raises(FileError, match=r"line 1 .*(tag says|64 bits)"):
        read_parameters(path, "/face", ["animation"])


@pytest.mark.parametrize(("name", "key"), [("study.json", "apparatus"), ("records/000001-begun.json", "place")])
def test_a_study_with_a_value_of_the_wrong_type_is_refused(tmp_path, name, key):
    protocol = experiment.protocol_file(tmp_path, "presenters: robot, stimuli: [fear], ask: which")
    experiment.simulated_results(protocol, study := tmp_path / "study", lambda _: 1.0)
    saved(study / name, json.dumps(json.loads((study / name).read_text()) | {key: [1]}))
    with pytest.raises(FileError, match=f"{name}: is damaged"):
        Setup.read(str(protocol), experiment.EXAMPLE).open_study(str(study), True)


@pytest.mark.parametrize("unknown", ["-1", "-0.5", "-7", ""])
def test_a_py_feat_row_without_a_true_time_says_nothing_of_the_rate(tmp_path, unknown):
    rows = [f"{frame},{unknown if frame == 60 else frame // 25},10,0.5" for frame in range(100)]
    take = read_recording(saved(tmp_path / "take.csv", "\n".join(["frame,approx_time,FaceRectX,AU12", *rows])))
    np.testing.assert_allclose(take.times, np.arange(100) / 25)
