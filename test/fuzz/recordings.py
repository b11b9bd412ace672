"""Targets: recordings, and what trackers send."""

import json
import struct
from functools import cache, partial

import numpy as np
from fuzz.seeds import assert_finite, assert_in_range, cut_samples, saved
from scipy.io import wavfile
from support import mocap, trackers, x3d

from hefes_ros.animation.request import Request
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.point_table import POINT_INDEX, point_table
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import blendshapes, livelink, livelink_udp
from hefes_ros.formats.frames import MAX_DURATION_S, Reading
from hefes_ros.formats.growing_log import GrowingLog
from hefes_ros.formats.recordings import read_recording, write_recording
from hefes_ros.synthesis.library import Library
from hefes_ros.timeline.keyframes import recording_requests

TIMES = np.arange(14) / 25
SMILE = Recording(("AU12L", "AU12R", "AU26", "head_yaw"), TIMES, np.outer(TIMES, (1, 1.5, 0.5, -0.4)))


@cache
def expressions():
    return Library().expressions


def read(path, **options):
    recording = read_recording(path, expressions(), **options)
    times = recording.times
    assert recording.values.shape == (len(times), len(recording.names)), "the values have the wrong shape"
    assert 0 <= times[0] <= times[-1] <= MAX_DURATION_S, "the times are out of range"
    assert (np.diff(times) > 0).all(), "the times do not rise"
    assert_in_range(recording.names, recording.values, STANDARD)
    recording_requests(Request("played"), recording, 0.0)


def cases(*paths):
    return [(path, reader) for path in paths for reader in (read, read, partial(read, fps=60))]


def written(path, kind):
    write_recording(SMILE, path, kind)
    return path


def table(path, header, row, separator=",", title=""):
    lines = [header.split(","), *(row(frame) for frame in range(14))]
    return saved(path, title + "".join(separator.join(map(str, line)) + "\n" for line in lines))


def our_csv(folder):
    typed = "Take 1\ntime;smile note;AU12;jawOpen;AU51\n0:00,5;hi;0,5;10%;\n0:01,5;;1;;0,2\n0:02;;n/a;0;0\n"
    return cases(written(folder / "a.csv", "csv"), saved(folder / "b.csv", typed))


def _openface_files(folder):
    start, pose = "frame,face_id,timestamp,success,AU01_r,AU12_r,AU45_r,AU12_c,", "pose_Rx,pose_Ry,pose_Rz,"
    vectors = ",".join(f"gaze_{eye}_{axis}" for eye in (0, 1) for axis in "xyz")
    for name, gaze, values in (("a", "gaze_angle_x,gaze_angle_y", [0.1, 0.2]), ("b", vectors, [0.1, 0.0, -1.0] * 2)):
        rest = [1, 0.5, 2.5, 0.0, 1, 0.1, 0.2, 0.3, *values]
        yield table(folder / f"{name}.csv", start + pose + gaze, lambda n, rest=rest: [n, 0, n / 25, *rest])


def openface(folder):
    whole = [path for path in cut_samples(folder, "openface/*.csv", 6) if "frame0" not in path.name]
    return cases(*_openface_files(folder)) + [(path, partial(read, fps=30)) for path in whole]


def pyfeat(folder):
    header = "frame,approx_time,FaceRectX,FaceRectY,FaceRectWidth,FaceRectHeight,AU01,AU12,Pitch,Roll,Yaw,input,"
    header += ",".join(f"{axis}_{point}" for point in (0, 16, 30, 36, 45) for axis in "xy")

    def row(n, faces):
        box = [10.5 + 300 * (n % faces), 20.5, 100.5, 120.5]
        points = [0, 50, 100, 50, 50 + n, 60, 20, 30, 80, 30]
        return [n // faces * 10, f"00:0{n // faces // 3}", *box, 0.2, 0.9, 1.5, 2.5, 3.5 * n, "a.mp4", *points]

    one, two = (table(folder / f"{faces}.csv", header, partial(row, faces=faces)) for faces in (1, 2))
    return [*cases(one, *cut_samples(folder, "pyfeat/v*.csv", 5)), (two, partial(read, face=1))]


def _facereader_files(folder):
    log = partial(table, separator="\t", title=trackers.FACEREADER_TITLE)
    units = "Video Time,Action Unit 12 - Left - Lip Corner Puller,Action Unit 04 - Brow Lowerer"
    yield log(folder / "a.txt", "Video Time,Happy,Sad", lambda n: [f"00:00:0{n / 30:.3f}", 0.7, 0.6])
    yield log(folder / "b.txt", units, lambda n: [f"00:0{n / 30:.1f}", "C", 0.25])
    yield log(folder / "c.txt", "Video Time,Dominant Expression", lambda n: [n + 0.5, ("Happy", "Unknown")[n % 2]])


def facereader(folder):
    return cases(*_facereader_files(folder), *cut_samples(folder, "facereader/*.txt"))


def growing_log(folder):
    def follow(path):
        content, growing = path.read_bytes(), saved(folder / "growing", b"")
        log = GrowingLog(Reading(growing, expressions()), lambda _: None)
        for now, end in enumerate((0, len(content) // 2, len(content))):
            growing.write_bytes(content[:end])
            for sighting in log.poll(now):
                assert not np.isinf(sighting.pose).any(), "a pose is infinite"

    return [(path, follow) for path in (*_openface_files(folder), *_facereader_files(folder))]


def livelink_csv(folder):
    header = "Timecode,BlendShapeCount,JawOpen,MouthClose,EyeLookInLeft,HeadYaw,HeadPitch,HeadRoll"
    short = table(folder / "b.csv", header, lambda n: [f"10:00:0{n // 8}:{n % 8 * 3:02}.5", 61, *[0.25] * 6])
    return cases(written(folder / "a.csv", "livelink"), short, *cut_samples(folder, "livelinkface/*.csv"))


def livelink_datagrams(folder):
    def decode(path):
        if (values := livelink_udp.decode(path.read_bytes()).values) is not None:
            assert_finite(livelink.poses_of(arkit.NAMES, values[None, :52], values[None, 52:55], STANDARD).values)

    datagrams = trackers.livelink_datagram(jawOpen=0.5, head=(0.1, 0, 0)), trackers.livelink_datagram()
    return [(saved(folder / f"{n}.bin", datagram), decode) for n, datagram in enumerate(datagrams)]


def blendshape_json(folder):
    def one_frame(path):
        names, _, weights = path.read_bytes().partition(b"\n")
        values = [each for (each,) in struct.iter_unpack("<f", weights[: len(weights) // 4 * 4])]
        pose, _ = blendshapes.named_pose(names.decode(errors="replace").split(), values, STANDARD)
        assert not np.isinf(pose).any(), "a pose is infinite"

    plain = [{"time": n / 30, "blendshapes": {"jawOpen": 0.5, "eyeLookInLeft": 0.1, "AU4": 0.3}} for n in range(4)]
    face = [{"categories": [{"categoryName": "mouthSmileLeft", "score": 0.5}]}]
    mediapipe = {"frames": [{"timestampMs": 33.5 * n, "faceBlendshapes": face} for n in range(3)]}
    texts = json.dumps(plain), json.dumps(mediapipe), "\n".join(map(json.dumps, plain))
    message = saved(folder / "message.bin", b"jawOpen AU12 head_yaw\n" + struct.pack("<3f", 0.5, 0.2, 0.1))
    return [*cases(*(saved(folder / f"{n}.json", text) for n, text in enumerate(texts))), (message, one_frame)]


def rhubarb(folder):
    cues = [{"start": n / 4, "end": (n + 1) / 4, "value": letter} for n, letter in enumerate("XADFB")]
    xml = "".join('<mouthCue start="{start}" end="{end}">{value}</mouthCue>\n'.format(**cue) for cue in cues)
    yield saved(folder / "a.tsv", "".join("{start}\t{value}\n".format(**cue) for cue in cues)), read
    yield saved(folder / "a.json", json.dumps({"mouthCues": cues})), read
    yield saved(folder / "a.xml", f"<rhubarbResult><mouthCues>{xml}</mouthCues></rhubarbResult>"), read


def polly(folder):
    marks = [{"time": 90 * n, "type": "viseme", "value": value} for n, value in enumerate(("p", "a", "T", "sil"))]
    yield saved(folder / "a.json", json.dumps([{"time": 0, "type": "word", "value": "path"}, *marks])), read
    yield saved(folder / "b.json", "\n".join(map(json.dumps, marks))), read


def wav(folder):
    tone = np.sin(np.arange(1600) / 5)
    kinds = (9000 * tone).astype("<i2"), np.c_[tone, tone].astype("<f4"), tone, (128 + 90 * tone).astype("u1")
    for number, samples in enumerate(kinds):
        wavfile.write(path := folder / f"{number}.wav", 8000, samples)
        yield path, read


def fap(folder):
    flags = " ".join("1" if index in (0, 1, 2, 47) else "0" for index in range(68))
    named = "2.1 named 25.0 3\n" + "".join(f"{flags}\n{n} 1 5 40 0 1 30 3 20 0 0 200.5 900\n" for n in range(3))
    return cases(written(folder / "a.fap", "fap"), saved(folder / "b.fap", named), *cut_samples(folder, "mpeg4/*.fap"))


def markers():
    rest = point_table().rest[[POINT_INDEX[point] for point in mocap.POINTS.values()]]
    return mocap.captured(np.repeat(rest[None], 12, axis=0))


def trc(folder):
    return cases(written(folder / "a.trc", "trc"), mocap.write_trc(folder / "b.trc", markers()))


def c3d(folder):
    return cases(mocap.write_c3d(folder / "a.c3d", markers()))


def marker_csv(folder):
    return cases(mocap.write_csv(folder / "a.csv", markers()), mocap.write_vicon_csv(folder / "b.csv", markers()))


def marker_mapping(folder):
    take, names = mocap.write_trc(folder / "a.trc", markers()), list(mocap.POINTS)
    places = f"markers:\n  {names[0]}: '{mocap.POINTS[names[0]]}'\n  {names[1]}: ignore\n  other: head\n"
    for number, neutral in enumerate(("0.05", "a.trc")):
        text = f"version: 1\nneutral: {neutral}\nsmoothing: 0.05\nlongest_gap: 0.2\n{places}"
        yield saved(folder / f"{number}.yaml", text), lambda path: read(take, markers=path)


def x3d_motion(folder):
    turning = f"""<HAnimJoint DEF="skull" name="skullbase" center="0 1 0"/><TimeSensor DEF="t" cycleInterval="1.5"/>
    <OrientationInterpolator DEF="turn" key="0 0.5 1" keyValue="0 1 0 0, 0 1 0 0.3, 1 0 0 0.1"/>
    {x3d.route("t", "fraction_changed", "turn", "set_fraction")}
    {x3d.route("turn", "value_changed", "skull", "rotation")}"""
    morphing = f"""{x3d.square()}<TimeSensor DEF="t" cycleInterval="1.5" startTime="0" loop="true"/>
    <CoordinateInterpolator DEF="AU12" key="0 1" keyValue="{x3d.SQUARE}, 0 0 0.5, 1 0 0, 1 1 0, 0 1 0"/>
    {x3d.route("t", "fraction_changed", "AU12", "set_fraction")}
    {x3d.route("AU12", "value_changed", "points", "point")}"""
    scenes = x3d.displaced() + x3d.driven("chin"), turning, morphing
    return cases(*(saved(folder / f"{n}.x3d", x3d.document(scene)) for n, scene in enumerate(scenes)))


TARGETS = {
    make.__name__: (make, inputs)
    for inputs, makers in {
        200: (our_csv, openface, pyfeat, facereader, livelink_csv, livelink_datagrams, blendshape_json, x3d_motion),
        100: (growing_log, rhubarb, polly, wav),
        40: (fap, trc, c3d, marker_csv, marker_mapping),
    }.items()
    for make in makers
}
