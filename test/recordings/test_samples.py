"""Real files, against plain readings of their cells and against their own landmarks."""

import csv
import json

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from hefes_ros.formats.recordings import read_recording, write_recording

FOLDERS = ("openface", "pyfeat", "facereader", "livelinkface", "blendshapes", "lipsync")


def cells(path):
    rows = list(csv.reader(path.read_text().splitlines(), skipinitialspace=True))
    return {name: column for name, *column in zip(*rows, strict=True)}


def numbers(table, *names):
    return np.array([table[name] for name in names], dtype=float).T.squeeze()


def channels(recording):
    return dict(zip(recording.names, recording.values.T, strict=True))


def correlation(a, b):
    return np.corrcoef(a, b)[0, 1]


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_sample_converts_and_reads_back(samples, folder, tmp_path):
    for path in sorted((samples / folder).iterdir()):
        recording = read_recording(path)
        assert recording.times[0] == 0 and (np.diff(recording.times) > 0).all(), path
        write_recording(recording, tmp_path / "out.csv")
        again = read_recording(tmp_path / "out.csv")
        assert again.times == approx(recording.times, abs=1e-6), path
        for name, column in channels(recording).items():
            np.testing.assert_allclose(channels(again)[name], column, atol=1e-6)


def test_openface_intensities_and_times(samples):
    for path in (samples / "openface").glob("[cv]*"):
        table, recording = cells(path), read_recording(path)
        top = 1 if path.name == "cleaned_facsvatar_two_people_p0.csv" else 5
        assert recording.times == approx(numbers(table, "timestamp"))
        for ours, theirs in {"AU12L": "AU12_r", "AU1R": "AU01_r", "AU26": "AU26_r", "AU43L": "AU45_r"}.items():
            assert channels(recording)[ours] == approx(numbers(table, theirs) / top), path


def test_openface_head_turns_as_the_3d_landmarks_do(samples):
    path = samples / "openface/v1_facsvatar_head_test.csv"
    table, ours = cells(path), channels(read_recording(path))
    points = np.stack([numbers(table, f"Z_{n}", f"X_{n}", f"Y_{n}") * [-1, 1, -1] for n in range(68)], axis=1)
    points -= points.mean(axis=1, keepdims=True)
    head = np.column_stack([ours["head_yaw"], ours["head_pitch"], ours["head_roll"]])
    start = Rotation.from_euler("ZYX", head[0])
    seen = np.array([(Rotation.align_vectors(frame, points[0])[0] * start).as_euler("ZYX") for frame in points])
    assert np.abs(seen - head).mean(axis=0).max() < 0.04
    assert min(correlation(seen[:, axis], head[:, axis]) for axis in range(3)) > 0.7


@pytest.mark.parametrize("name", ["v1_facsvatar_head_test.csv", "v1_facsvatar_demo.csv", "v2_facsvatar_frame0.csv"])
def test_openface_gaze_follows_the_iris_in_the_eye_better_than_its_own_angle_does(samples, name):
    table, ours = cells(samples / "openface" / name), channels(read_recording(samples / "openface" / name))
    x, y = (numbers(table, *(f"eye_lmk_{axis}_{n}" for n in range(56))) for axis in "xy")
    eyes = (x + 1j * y).reshape(-1, 2, 28)
    iris, first_corner, second_corner = eyes[..., :8].mean(axis=2), eyes[..., 8], eyes[..., 14]
    shift = ((iris - first_corner) / (second_corner - first_corner)).real.mean(axis=1)
    assert correlation(shift, ours["eye_yaw"]) > max(0.6, correlation(shift, numbers(table, "gaze_angle_x")))


@pytest.mark.parametrize("name", ["video_001.csv", "v2_with_blendshapes_002.csv"])
def test_pyfeat_head_agrees_with_the_landmarks(samples, name):
    table, ours = cells(samples / "pyfeat" / name), channels(read_recording(samples / "pyfeat" / name))
    x, y = (numbers(table, *(f"{axis}_{n}" for n in range(68))) for axis in "xy")
    tilt = np.arctan2(y[:, 39] - y[:, 42], x[:, 42] - x[:, 39])
    assert correlation(tilt, ours["head_roll"]) > 0.7
    assert np.std(ours["head_roll"]) == approx(np.std(tilt), rel=0.5)
    assert correlation(y[:, 33] - (y[:, 1] + y[:, 15]) / 2, ours["head_pitch"]) > 0.7
    along = (x[:, 33] - (x[:, 1] + x[:, 15]) / 2) - tilt * (y[:, 33] - (y[:, 1] + y[:, 15]) / 2)
    assert correlation(along, ours["head_yaw"]) > 0.3
    assert ours["AU12L"] == approx(numbers(table, "AU12"))


def test_pyfeat_rate_comes_from_approx_time(samples):
    assert read_recording(samples / "pyfeat/v2_with_blendshapes_002.csv").times == approx(np.arange(0, 28, 2) / 25)


def test_facereader_resaved_by_a_spreadsheet(samples):
    path = samples / "facereader/detailed_v6_action_units_1.txt"
    recording, rows = read_recording(path), [line.split("\t") for line in path.read_text().splitlines()[7:]]
    assert recording.times == approx(np.arange(715) / 29.97002997)
    grades = ["NotActive", "A", "B", "C", "D", "E"]
    assert channels(recording)["AU12R"] == approx([grades.index(row[27]) / 5 for row in rows])


def test_facereader_failures_are_gaps(samples):
    path = samples / "facereader/detailed_expressions_only.txt"
    failed = ["FAILED" in line for line in path.read_text().splitlines()[11:]]
    assert np.isnan(read_recording(path).values).all(axis=1).tolist() == failed


@pytest.mark.parametrize("name", ["range_of_motion_3.csv", "range_of_motion_4.csv"])
def test_livelink_times_gaze_and_way_back(samples, name, tmp_path):
    path = samples / "livelinkface" / name
    table, recording = cells(path), read_recording(path)
    times = np.array([code.split(":") for code in table["Timecode"]], dtype=float) @ [3600, 60, 1, 1 / 60]
    assert recording.times == approx(times - times[0], abs=1e-6)
    eyes = numbers(table, "LeftEyeYaw", "RightEyeYaw").mean(axis=1)
    assert channels(recording)["eye_yaw"] == approx(-eyes, abs=0.04)
    assert "head_yaw" not in recording.names
    write_recording(recording, tmp_path / "back.csv", "livelink")
    back = cells(tmp_path / "back.csv")
    assert list(back) == list(table)
    for shape in list(table)[2:54]:
        if not shape.startswith("EyeLook"):
            assert numbers(back, shape) == approx(numbers(table, shape).clip(0, 1), abs=1e-6), shape


def test_blendshape_json(samples):
    path = samples / "blendshapes/arkit_names_time_series.json"
    frames, recording = json.loads(path.read_text()), read_recording(path)
    assert channels(recording)["AU26"] == approx([frame["blendshapes"]["jawOpen"] for frame in frames])
    assert recording.times == approx([frame["time"] for frame in frames])
