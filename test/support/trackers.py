"""Small files and datagrams as face trackers write them."""

import struct

from hefes_ros.facs import arkit

OPENFACE_UNITS = [1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 20, 23, 25, 26, 45]
OPENFACE_COLUMNS = [
    *("frame", "face_id", "timestamp", "confidence", "success"),
    *(f"gaze_{eye}_{axis}" for eye in (0, 1) for axis in "xyz"),
    *("gaze_angle_x", "gaze_angle_y"),
    *(f"eye_lmk_{axis}_{point}" for axis in "xyXYZ" for point in range(56)),
    *(f"pose_{kind}{axis}" for kind in "TR" for axis in "xyz"),
    *(f"{axis}_{point}" for axis in "xyXYZ" for point in range(68)),
    *(f"p_{name}" for name in ("scale", "rx", "ry", "rz", "tx", "ty", *range(34))),
    *(f"AU{unit:02}_r" for unit in OPENFACE_UNITS),
    *(f"AU{unit:02}_c" for unit in sorted([*OPENFACE_UNITS, 28])),
]
OPENFACE_HEADER = ", ".join(OPENFACE_COLUMNS) + "\n"
FACEREADER_TITLE = "Video analysis detailed log\n\nFace Model\tGeneral\nFrame rate\t30.000000000\n\n"
FACEREADER_HEADER = FACEREADER_TITLE + "Video Time\tNeutral\tHappy\tSad\tAngry\tSurprised\tScared\tDisgusted\n"


def openface_row(frame, **given):
    cells = {"frame": frame, "timestamp": f"{frame / 25:.3f}", "confidence": 0.98, "success": 1} | given
    return ", ".join(str(cells.get(name, 0)) for name in OPENFACE_COLUMNS) + "\n"


def livelink_datagram(subject="phone", device="A" * 36, head=(0, 0, 0), **weights):
    """Without weights, the short datagram of a phone that sees no face."""
    texts = b"".join(struct.pack(">i", len(text)) + text for text in (device.encode(), subject.encode()))
    start = b"\x06" + texts + struct.pack(">ifii", 2_855_000, 0.5, 60, 1)
    values = [*(weights.get(name, 0.0) for name in arkit.NAMES), *head, *[0.0] * 6]
    return start + struct.pack(">B61f", 61, *values) if weights else start
