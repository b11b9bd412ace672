import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from hefes_ros.avatar.bones.pose import Change, Joint, PoseSet
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.formats.bone_poses import MAX_BYTES, checked_name, read_poses, write_poses

# Files of version 1 must open for ever.
VERSION_1 = {
    "format": "hefes-bone-poses",
    "version": 1,
    "head": "Head",
    "poses": {"süß 🙂": {"Jaw": {"move": [0, -1.5, 2e-1], "turn": [9, 0, 0]}, "Nose": {"scale": 1.5}}},
    "skeleton": {"Jaw": {"at": [0, 30, 20]}, "Nose": {"at": [0, 60, 120], "parent": "Jaw"}},
}


def with_change(change):
    return json.dumps(VERSION_1 | {"poses": {"a": {"Jaw": change}}}, indent=1)


@pytest.mark.parametrize(
    ("options", "encoding"),
    [({"separators": (",", ":")}, "utf-8"), ({"indent": "\t"}, "utf-8-sig"), ({"ensure_ascii": False}, "utf-16")],
)
def test_version_1_is_read_however_it_is_saved(tmp_path, options, encoding):
    (path := tmp_path / "p.json").write_text(json.dumps(VERSION_1, **options), encoding)
    read = read_poses(path)
    jaw, nose = read.poses["süß 🙂"].values()
    assert (jaw.move.tolist(), jaw.turn.tolist(), nose.scale[1, 1]) == ([0, -1.5, 0.2], [9, 0, 0], 1.5)
    assert (read.head, read.skeleton["Nose"].parent) == ("Head", "Jaw")


@settings(max_examples=30)
@given(st.text(max_size=12), arrays(float, (5, 3), elements=st.floats(-50, 50)))
def test_what_is_written_is_json_and_comes_back(tmp_path_factory, name, numbers):
    try:
        name = checked_name(name)
    except HefesError:
        name = "plain"
    path, change = tmp_path_factory.mktemp("poses") / "p.json", Change(numbers[0], numbers[1], numbers[2:])
    write_poses(path, PoseSet({name: {'a "bone"': change}}, {'a "bone"': Joint("", numbers[0])}))
    assert list(json.loads(path.read_bytes())["poses"]) == [name]
    back = read_poses(path).poses[name]['a "bone"']
    np.testing.assert_allclose(np.vstack([back.move, back.turn, back.scale]), numbers, atol=0.05)


@settings(max_examples=50)
@given(arrays(float, (4, 4), elements=st.floats(-2, 2)))
def test_any_change_of_a_bone_can_be_written_as_move_turn_and_scale(numbers):
    matrix = np.vstack([numbers[:3], (0, 0, 0, 1)])
    np.testing.assert_allclose(Change.of(matrix, numbers[3, :3]).matrix(numbers[3, :3]), matrix, atol=1e-5)


BAD = {
    "is empty": "",
    "not valid JSON": json.dumps(VERSION_1)[:-20],
    "is not a file of bone poses": '{"asset": {}}',
    "needs a newer hefes_ros": json.dumps(VERSION_1 | {"version": 2, "new": 1}),
    r"poses.a.Jaw.move: expected three numbers": with_change({"move": [1, 5, 0, 0]}),
    "did you mean 'turn'": with_change({"tunr": [1, 0, 0]}),
    "NaN": with_change({"turn": [float("nan"), 0, 0]}),
    "outside": with_change({"move": [1e9, 0, 0]}),
    "same bone": json.dumps(VERSION_1 | {"poses": {"a": {"Jaw": {}, "jaw": {}}}}),
    "same bone as 'é'": json.dumps(VERSION_1 | {"poses": {"a": {"é": {}, "e\u0301": {}}}}),
    "given twice": '{"format": "hefes-bone-poses", "version": 1, "poses": {"a": {}, "a": {}}}',
    "nesting": "[" * 100_000,
    "500,000 values": "[" + "0," * 1_000_000 + "0]",
    "larger than the limit": " " * (MAX_BYTES + 1),
    "2,000 poses": json.dumps(VERSION_1 | {"poses": {str(n): {} for n in range(2001)}}),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, cause):
    (path := tmp_path / "p.json").write_text(BAD[cause])
    with pytest.raises(FileError, match=rf"p\.json.*{cause}"):
        read_poses(path)
