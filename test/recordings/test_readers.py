import csv
import json
import math
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.transform import Rotation
from support.graph import hefes
from support.trackers import FACEREADER_HEADER, FACEREADER_TITLE, OPENFACE_HEADER, openface_row

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.channels import STANDARD, Channel, ChannelSet
from hefes_ros.facs.expression import Expression
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import table
from hefes_ros.formats.recordings import read_recording, write_recording
from hefes_ros.formats.table import Table, number
from hefes_ros.formats.table_writer import number_cells

NAN = math.nan
OURS = "time,AU12,AU4L\n0,0.25,0\n0.5,0.5,\n1.033,1,0.125\n"
LIBRARY = {
    "happiness": Expression("happiness", {"AU12": 1.0}),
    "sadness": Expression("sadness", {"AU15": 0.8}),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("read") / "recording.dat"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        recording = read_recording(path, **options)
        columns = dict(zip(recording.names, recording.values.T.tolist(), strict=True))
        return columns | {"time": recording.times.tolist(), "notes": " ".join(recording.notes)}

    return read


def near(values, tolerance=1e-6):
    return approx(values, nan_ok=True, abs=tolerance)


@pytest.mark.parametrize(
    "content",
    [
        OURS,
        OURS.rstrip(),
        OURS.lower().replace("\n", "\r"),
        OURS.encode("utf-16"),
        "\ufeff" + OURS.replace("\n", "\r\n\r\n"),
        OURS.replace(",", ";").replace(".", ","),
        "Time,12:30\nMy take\n\n" + OURS.replace("\n", ",,\n") + ",,,,\n# the end\n",
        '"","Time", "au 12","AU04_L",remark\n0,"0","25%",0,"so, well"\n1,0.5,0.5\n2,00:01.033,1,.125\n',
    ],
)
def test_our_csv_as_people_save_it(read, content):
    found = read(content)
    assert found["time"] == near([0, 0.5, 1.033])
    assert found["AU12L"] == found["AU12R"] == [0.25, 0.5, 1]
    assert found["AU4L"] == near([0, NAN, 0.125]) and "AU4R" not in found


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("some,thing\n1,2\n", "no recording of a known kind"),
        ("time,AU12\n", "no rows"),
        ("time,AU12\n0,1\n0,1\n", "line 3: time must rise"),
        ("time,AU12\n0,1\n\n1,much\n", "line 4, column 'AU12': 'much' is not a number"),
        ("time,AU12\n0,inf\n", "not a finite number"),
        ("time,AU12\n#DIV/0!,1\n1,0\n", "line 2, column 'time'"),
        ("time,AU12\n0,0,5\n", "line 2: has 3 cells"),
        ("time,AU12,au12\n0,0,1\n", "twice"),
        ("time,AU12,ears\n0,0,1\n", "unknown channel 'ears'.*--calibration"),
        ("time,AU12\n0," + "1" * (3 << 20), "limit"),
        ("[" * 100_000, "nested"),
        ('[{"time": 0, "blendshapes": {"jawOpen": 55}}]', "--full-scale"),
        ('[{"blendshapes": {"jawOpen": 0}}, {"blendshapes": {"jawOpen": 1}}]', "--fps"),
        ("frame,timestamp,AU12_r\n1,0,1\n2,0,2\n", "--fps"),
        ("frame,timestamp,AU12_r\n1,0,1\n1,0,2\n2,0.1,1\n", "line 3: .*second face"),
        ("frame,timestamp,AU12_r\n1,0\n2,0.1,1\n", "line 2: has 2 cells"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(HefesError, match=cause):
        read(content)


def test_a_robots_own_channels(read):
    assert read("time,Ears\n0,-0.5\n", channels=ChannelSet([Channel("ears", lowest=-1)]))["ears"] == [-0.5]


@given(st.lists(st.floats(-1e7, 1e7) | st.floats(-1, 1) | st.just(NAN), min_size=1))
def test_cells_are_spelt_as_python_would(values):
    texts = [row.tobytes().replace(b"\0", b"").decode() for row in number_cells(np.array(values))]
    assert [float(text or "nan") for text in texts] == near(values, 5.1e-7)
    assert all(text in ("", f"{float(text or 0) + 0.0:.6f}".rstrip("0").rstrip(".")) for text in texts)


@settings(max_examples=30)
@given(st.integers(0, 1000), st.integers(40, 400))
def test_blocks_may_end_anywhere(tmp_path_factory, seed, block):
    random, path = np.random.default_rng(seed), tmp_path_factory.getbasetemp() / "blocks.csv"
    values = np.where(random.random((40, 3)) < 0.2, NAN, random.random((40, 3)))
    write_recording(Recording(("AU1L", "AU17", "AU26"), np.arange(40) / 7, values), path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "_BLOCK_BYTES", block)
        np.testing.assert_allclose(read_recording(path).values, values, atol=1e-6)


_SEEDS = [
    OURS,
    "frame,face_id,timestamp,success,gaze_angle_x,gaze_angle_y,pose_Rx,pose_Ry,pose_Rz,AU12_r\n"
    "1,0,0,1,0.1,0,0,0,0,1\n2,0,0.1,1,0,0.1,0,0,0,2\n",
    "FaceRectX,FaceRectY,FaceRectWidth,FaceRectHeight,AU12,frame,approx_time\n1,1,9,9,0.5,0,00:00\n1,1,9,9,1,30,00:01\n",
    FACEREADER_HEADER + "00:00.0\t0\t1\t0\t0\t0\t0\t0\n00:00.0\t0\t1\t0\t0\t0\t0\t0\n",
    "Video Time\tDominant Expression\n00:00:00.000\tHappy\n00:00:02.000\tEND\n",
    "Timecode,BlendShapeCount,JawOpen\n00:00:00:59.0,61,1\n00:00:01:00.0,61,0\n",
    '[{"time":0,"blendshapes":{"jawOpen":1}},{"time":1,"faceBlendshapes":[{"categories":[]}]}]',
]
_DAMAGE = st.sampled_from(["", ",", "\n", '"', "\0", "-", "9e99", "nan", ":", "[", "]", "{}", "\t", "é", "0"])


@pytest.mark.filterwarnings("error")
@settings(max_examples=1500)
@given(st.sampled_from(_SEEDS), st.lists(st.tuples(st.integers(0, 60), st.integers(0, 4), _DAMAGE), max_size=3))
def test_a_damaged_file_is_read_or_refused(read, text, edits):
    for back, length, new in edits:
        text = text[: len(text) - back] + new + text[len(text) - back + length :]
    try:
        times = read(text, expressions=LIBRARY)["time"]
    except HefesError as error:
        assert "recording.dat" in str(error)
    else:
        assert times[0] >= 0 and (np.diff(times) > 0).all()


def test_openface_failures_and_negative_intensities(read):
    rows = [openface_row(1, AU12_r=2.5), openface_row(2, success=0, AU12_r=4), openface_row(3, AU12_r=-1)]
    found = read(OPENFACE_HEADER + "".join(rows) + rows[0][:500])
    assert found["AU12L"] == near([0.5, NAN, 0]) and found["time"] == near([0, 0.04, 0.08])
    assert "clamped" in found["notes"] and "line 5 is cut short" in found["notes"]


@settings(max_examples=25)
@given(st.tuples(*[st.floats(-0.4, 0.4)] * 3), st.tuples(*[st.floats(0.01, 0.4)] * 2))
def test_openface_head_and_gaze_against_scipy(read, head, eyes):
    to_camera = np.array([[0, 1, 0], [0, 0, -1], [-1, 0, 0]])
    turn = Rotation.from_euler("ZYX", head)
    rx, ry, rz = Rotation.from_matrix(to_camera @ turn.as_matrix() @ to_camera.T).as_euler("XYZ")
    x, y, z = to_camera @ (turn * Rotation.from_euler("ZY", eyes)).apply([1, 0, 0])
    gaze = {"gaze_angle_x": math.atan2(x, -z) or 1e-9, "gaze_angle_y": math.atan2(y, -z)}
    found = read(OPENFACE_HEADER + openface_row(1, pose_Rx=rx, pose_Ry=ry, pose_Rz=rz, **gaze))
    assert [found[name][0] for name in STANDARD.names[-5:]] == near([*head, *eyes])


def test_openface_faces_are_kept_apart(read):
    rows = [(1, 0), (1, 1), (2, 1), (3, 1), (3, 0)]
    content = OPENFACE_HEADER + "".join(openface_row(frame, face_id=face, AU12_r=5 * face) for frame, face in rows)
    with pytest.raises(HefesError, match=r"2 faces: 0 \(2 frames\), 1 \(3 frames\).*--face"):
        read(content)
    assert read(content, face=0)["AU12L"] == near([0, NAN, 0])
    assert read(content, face=1)["AU12L"] == [1, 1, 1]


def test_openface_scale_and_rate(read):
    def content(step):
        return "frame,timestamp,AU12_r\n" + "".join(f"{n},0,{n * step:.3f}\n" for n in range(20))

    assert read(content(0.05), fps=10)["AU12L"][-1] == approx(0.95 / 5)  # two decimals: a calm face
    assert read(content(0.042), fps=10)["AU12L"][-1] == approx(0.798)  # divided by 5 already
    assert read(content(0.05), fps=10, full_scale=1)["time"][-1] == approx(1.9)


def test_rows_that_a_tracker_left_out_are_a_gap(read):
    found = read(OPENFACE_HEADER + "".join(openface_row(frame) for frame in [*range(10), *range(60, 70)]))
    assert np.flatnonzero(np.isnan(found["AU12L"])).tolist() == [10] and found["time"][10] == approx(0.4)


def test_pyfeat_faces_are_followed_by_their_boxes(read):
    rows = [(0, 400, 1), (0, 10, 0), (1, 15, 0), (1, 390, 1), (2, 380, 1)]
    content = "FaceRectX,FaceRectY,FaceRectWidth,FaceRectHeight,AU12,frame\n"
    content += "".join(f"{x},0,100,100,{smile},{frame}\n" for frame, x, smile in rows) + ",,,,,3\n"
    with pytest.raises(HefesError, match="--face"):
        read(content)
    assert read(content, face=0)["AU12L"] == near([0, 0, NAN, NAN])
    assert read(content, face=1)["AU12L"] == near([1, 1, 1, NAN])


def test_facereader_scores_blend_the_library(read):
    rows = ["0.5\t0.5\t0.25\t0\t0\t0\t0", "0\t0.9\t0.9\t0\t0\t0\t0", "\t".join(["FIT_FAILED"] * 7)]
    content = FACEREADER_HEADER + "".join(f"01:00:0{n}.000\t{row}\n" for n, row in enumerate(rows))
    found = read(content, expressions=LIBRARY)
    assert found["AU12L"] == near([0.5, 0.5, NAN]) and found["AU15R"] == near([0.2, 0.4, NAN])
    assert found["AU4L"] == near([0, 0, NAN]) and found["time"] == [0, 1, 2]


def test_facereader_sides_and_an_hour_that_a_spreadsheet_dropped(read):
    header = "Video Time\tHappy\tAction Unit 12 - Lip Corner Puller\tAction Unit 12 - Left - Lip Corner Puller\n"
    times = ["59:59.9", "59:59.9", "00:00.0", "00:00.0"]
    content = FACEREADER_TITLE + header + "".join(f"{time}\t1\tB\tE\n" for time in times)
    found = read(content, expressions=LIBRARY)
    assert found["time"] == near(np.arange(4) / 30) and (found["AU12L"][0], found["AU12R"][0]) == (1, 0.4)
    assert read(content, expressions=LIBRARY, emotions=True)["AU12R"][0] == 1


def test_a_facereader_state_lasts_until_the_next(read):
    content = "Video Time\tDominant Expression\n00:00:00.000\tUnknown\n00:00:02.000\tHappy\n00:00:09.000\tEND\n"
    found = read(content, expressions=LIBRARY)
    assert found["time"] == near([0, 1.8, 2, 8.8, 9]) and found["AU12L"] == near([NAN, NAN, 1, 1, 1])


@pytest.mark.parametrize(("base", "step"), [(24, 1), (25, 1), (30, 1), (60, 1), (60, 2), (120, 2)])
def test_livelink_timecode_base_is_inferred_across_midnight(read, base, step):
    counts = 86_399 * base + step * np.arange(100)
    codes = [f"{n // base // 3600 % 24}:{n // base // 60 % 60}:{n // base % 60}:{n % base}.500" for n in counts]
    found = read("Timecode,BlendshapeCount,JawOpen\n" + "".join(f"{code},61,0.5\n" for code in codes))
    assert found["time"] == near(np.arange(100) * step / base)


def test_livelink_without_a_face_and_with_a_swapped_mouth(read):
    content = "Timecode,BlendShapeCount,MouthLeft,MouthRight\n0:0:0:0,61,1,0\n0:0:0:1,0\n"
    assert read(content)["mouth_left"] == near([1, NAN])
    assert read(content, swap_sideways="mouth")["mouth_right"] == near([1, NAN])


def test_livelink_keeps_times_and_head_and_never_closes_more_than_it_opens(tmp_path):
    names, times = ("AU8", "AU25", "AU26", "head_yaw", "eye_yaw"), np.array([0, 0.25, 1, 1.25, 3])
    values = np.array([[1, 0, 0.2, 0.3, -0.1]] * 4 + [[NAN] * 5])
    assert "1 frames without a face" in write_recording(Recording(names, times, values), tmp_path / "a", "livelink")[0]
    again = read_recording(tmp_path / "a")
    assert again.times == near(times[:4])
    assert [again.values[0, again.names.index(name)] for name in ("AU8", "head_yaw", "eye_yaw")] == near(
        [0.2, 0.3, -0.1]
    )


def test_mediapipe_results_a_line_each(read):
    def face(weight):
        return {"categories": [{"categoryName": "_neutral", "score": 0}, {"category_name": "jawOpen", "score": weight}]}

    frames = [[face(0.5), face(1)], [], [face(0.25)]]
    content = "\n".join(json.dumps({"timestampMs": 40 * n, "faceBlendshapes": f}) for n, f in enumerate(frames))
    with pytest.raises(HefesError, match="--face"):
        read(content)
    assert read(content, face=0) == {"AU26": near([0.5, NAN, 0.25]), "time": near([0, 0.04, 0.08]), "notes": ""}


def test_convert_overwrites_nothing_unasked_and_never_its_input(tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(OURS)
    (tmp_path / "link.csv").symlink_to(source)
    for same in (source, tmp_path / "link.csv", tmp_path / "new/../in.csv"):
        assert "is the input itself" in hefes("convert", source, same, "--overwrite").stderr
    assert hefes("convert", source, output).returncode == 0
    assert "--overwrite" in hefes("convert", source, output, "--to", "livelink").stderr
    assert output.read_text() == "time,AU4L,AU12L,AU12R\n0,0,0.25,0.25\n0.5,,0.5,0.5\n1.033,0.125,1,1\n"
    assert hefes("convert", source, output, "--to", "livelink", "--overwrite").returncode == 0
    assert output.read_text().splitlines()[2].startswith("00:00:00:30.000,61,") and source.read_text() == OURS


@given(st.integers(0, 2**32))
def test_chosen_cells_are_those_that_the_csv_module_finds(seed):
    rng = np.random.default_rng(seed)
    width = int(rng.choice([2, 5, 300]))
    cells = [[f"{value:.{rng.integers(7)}f}" for value in rng.normal(0, 50, width)] for _ in range(rng.integers(1, 9))]
    is_ragged = rng.random() < 0.3 and len(cells) > 1
    if is_ragged:  # as many cells as ever, but not in every line
        cells[0].append(cells[-1].pop())
    block = "".join(",".join(row) + "\n" for row in cells)
    table = Table(Path("made.csv"), tuple(f"c{index}" for index in range(width)), ",", (), "utf-8")
    chosen = {f"c{index}": number for index in rng.choice(width, 2)}
    with pytest.raises(FileError, match="line 2") if is_ragged else nullcontext():
        rows, _ = table.parse(block.encode(), 2, chosen, short_rows=False)
        for key in chosen:
            assert rows[key].tolist() == [float(row[int(key[1:])]) for row in csv.reader(block.splitlines())]
