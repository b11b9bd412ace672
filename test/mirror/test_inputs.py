import contextlib
import math
import os
import socket

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.graph import wait_until
from support.trackers import FACEREADER_HEADER, OPENFACE_HEADER, livelink_datagram, openface_row

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import Expression
from hefes_ros.formats.blendshapes import named_pose
from hefes_ros.formats.frames import Reading
from hefes_ros.formats.growing_log import GrowingLog
from hefes_ros.formats.livelink_udp import Receiver, decode
from hefes_ros.ros.ros4hri_faces import FACES, ActionUnitFaces, ExpressionFaces
from hefes_ros.synthesis.library import Library

SMILE = STANDARD.index["AU12L"]


def known(pose):
    return {name: value for name, value in zip(STANDARD.names, pose.tolist(), strict=True) if not math.isnan(value)}


class Tail:
    def __init__(self, path, **options):
        self.path, self.warnings = path, []
        library = {"happiness": Expression("happiness", {"AU12": 1.0})}
        self.log = GrowingLog(Reading(path, library, **options), self.warnings.append)
        assert self.log.poll(0.0) == []

    def smiles(self, text="", mode="a", now=0.0):
        with self.path.open(mode, newline="") as file:
            file.write(text)
        return [sighting.pose[SMILE] for sighting in self.log.poll(now)]


def test_a_log_is_awaited_and_followed_through_half_written_lines(tmp_path):
    tail, row = Tail(tmp_path / "log.csv"), openface_row(1, AU12_r=2.5)
    assert "waiting for" in tail.warnings.pop()
    for piece in (OPENFACE_HEADER[:900], OPENFACE_HEADER[900:], row[:-3]):
        assert tail.smiles(piece) == []
    assert tail.smiles(row[-3:]) == [0.5]
    assert tail.smiles() == tail.smiles(openface_row(2, success=0)) == []
    assert tail.smiles("".join(openface_row(n, AU12_r=n / 100) for n in range(3, 501))) == [1.0]
    assert not tail.warnings


def test_old_rows_are_skipped_and_a_restart_is_noticed(tmp_path):
    (path := tmp_path / "log.csv").write_text(OPENFACE_HEADER + openface_row(1, AU12_r=5))
    tail = Tail(path)
    assert tail.smiles(openface_row(2, AU12_r=1)) == [0.2]
    assert tail.smiles("3, broken\n") == [] and "a new row: has 2 cells" in tail.warnings.pop()
    assert tail.smiles(openface_row(4, AU12_r=2)) == [0.4]
    assert tail.smiles(FACEREADER_HEADER + "00:00:00.000\t0\t0,75\t0\t0\t0\t0\t0\r\n", "w") == [0.75]


def test_a_logs_faces_are_kept_apart(tmp_path):
    both, second = Tail(tmp_path / "a.csv"), Tail(tmp_path / "b.csv", face=1)
    content = OPENFACE_HEADER + openface_row(1, AU12_r=1) + openface_row(1, face_id=1, AU12_r=5)
    assert both.smiles(content) == [0.2, 1.0] and second.smiles(content) == [1.0]


def test_a_state_lasts_until_the_next_or_a_minute(tmp_path):
    tail = Tail(tmp_path / "state.txt")
    assert tail.smiles("Video Time\tDominant Expression\n00:00:01.000\tHappy\n") == tail.smiles(now=50.0) == [1.0]
    assert tail.smiles(now=61.0) == []
    assert tail.smiles("00:01:02.000\tHappy\n00:01:03.000\tUnknown\n") == tail.smiles() == []


def test_other_files_only_give_a_warning(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "not an ordinary file" in Tail(tmp_path / "pipe").warnings[0]
    tail = Tail(tmp_path / "text")
    assert tail.smiles("words\n" * 100) == [] and "neither" in tail.warnings[-1]


def test_the_receiver_gives_each_phones_newest_frame():
    warnings, seen = [], {}
    receiver = Receiver("", 0, STANDARD, warnings.append)
    with contextlib.closing(receiver), socket.socket(type=socket.SOCK_DGRAM) as phone:
        assert receiver.address == "127.0.0.1"
        with pytest.raises(HefesError, match="cannot listen"):
            Receiver("", receiver.port, STANDARD, warnings.append)
        first = livelink_datagram("a", jawOpen=0.5, mouthLeft=1, head=(0.25, 0, 0))
        assert len(livelink_datagram("a" * 13)) == 74 and len(livelink_datagram("a" * 13, jawOpen=1)) == 319
        for datagram in (b"hello", livelink_datagram("a", jawOpen=1), first, livelink_datagram("a")):
            phone.sendto(datagram, ("127.0.0.1", receiver.port))
        phone.sendto(livelink_datagram("b", jawOpen=0.25), ("127.0.0.1", receiver.port))
        wait_until(lambda: seen.update({each.who: known(each.pose) for each in receiver.poll()}) or len(seen) == 2)
    a, b = seen.values()
    assert (a["AU26"], a["mouth_left"], a["head_yaw"], b["AU26"]) == (0.5, 1, -0.25, 0.25) and "head_yaw" not in b
    assert len(warnings) == 1


@given(st.integers(0, 310), st.binary(max_size=8), st.integers(0, 400))
def test_a_damaged_datagram_is_decoded_or_refused(position, damage, length):
    whole = livelink_datagram(jawOpen=0.5)
    with contextlib.suppress(HefesError):
        values = decode((whole[:position] + damage + whole[position + len(damage) :])[:length]).values
        assert values is None or (len(values) == 61 and np.isfinite(values).all())


def test_named_blendshapes():
    names = ["_neutral", "jawOpen", "eyeBlink_L", "eyeLookOutLeft", "head_yaw", "AU4L", "wiggle"]
    pose, unused = named_pose(names, [0, 50, 100, 50, 0.3, 20, 1], STANDARD, 100)
    assert known(pose) == approx({"AU26": 0.5, "AU43L": 1, "eye_yaw": 0.3, "head_yaw": 0.3, "AU4L": 0.2})
    assert unused == ["wiggle"] and known(named_pose([], [], STANDARD)[0]) == {}
    for weights, cause in (([50], "full_scale"), ([], "unequal"), ([math.inf], "finite")):
        with pytest.raises(HefesError, match=cause):
            named_pose(["jawOpen"], weights, STANDARD)


@pytest.mark.parametrize("builtin", [True, False])
def test_the_25_ros4hri_expressions_differ_and_claim_the_whole_face(builtin):
    faces = ExpressionFaces(Library(builtin=builtin).expressions)
    poses = np.array([faces.pose(name.upper()) for name in FACES])[:, STANDARD.facial]
    distances = np.linalg.norm(poses[:, None] - poses, axis=2)
    assert len(poses) == 25 and distances[np.triu_indices(25, 1)].min() > 0.3


def test_a_ros4hri_expression_prefers_the_library_and_else_the_point():
    library = Library().expressions | {"guilty": Expression("guilty", {"AU12": 0.5})}
    faces = ExpressionFaces(library)
    assert faces.pose("guilty")[SMILE] == 0.5
    assert known(faces.pose("", *library["happiness"].affect[:2])) == approx(
        known(faces.pose("happy", -1, -1)), abs=0.01
    )
    for arguments in (("hapy",), ("", math.nan, 0.0)):
        with pytest.raises(HefesError):
            faces.pose(*arguments)


def test_ros4hri_action_units():
    intensity, confidence, faces = np.zeros(99), np.zeros(99), ActionUnitFaces()
    intensity[[12, 43, 45, 52, 30, 80]] = 0.5, 0.25, 0.75, 0.5, 1, 1
    plain = known(faces.sighting("", intensity, confidence).pose)
    moved = {"AU12L": 0.5, "AU12R": 0.5, "AU43L": 0.75, "AU43R": 0.75, "head_yaw": -0.6}
    assert {name: value for name, value in plain.items() if value} == moved and plain["AU4L"] == 0
    confidence[26] = 0.9
    assert known(faces.sighting("", intensity * 5, confidence, 5).pose) == moved | {"AU26": 0}
