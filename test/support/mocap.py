"""Markers simulated on a real head's surface, with head motion, noise and dropouts, and files that hold them."""

import warnings

import numpy as np

from hefes_ros.avatar.feature_points import feature_vertices
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.response import FACIAL
from hefes_ros.facs.visemes import SHAPES
from hefes_ros.formats.mocap.simulation import marker_points
from hefes_ros.synthesis.library import Library

RATE = 100
POINTS = marker_points()
HEAD_ANGLES = ("head_yaw", "head_pitch", "head_roll")
UNITS = list(dict.fromkeys(name if name[:4] == "AU30" else name.rstrip("LR") for name in FACIAL))


def performance(poses, seconds=0.8, rate=RATE):
    """Rest, then each pose coming and going in turn, while the head sways."""
    swell = np.sin(np.linspace(0, np.pi / 2, round(0.35 * seconds * rate))) ** 2
    level = np.r_[swell, np.ones(round(0.3 * seconds * rate)), swell[::-1]]
    frames = np.vstack([np.zeros((round(0.4 * rate), len(STANDARD))), *(np.outer(level, pose) for pose in poses)])
    times = np.arange(len(frames)) / rate
    for name, reach, hertz in zip(HEAD_ANGLES, (0.5, 0.25, 0.2), (0.31, 0.47, 0.23), strict=True):
        frames[:, STANDARD.index[name]] = reach * np.sin(2 * np.pi * hertz * times)
    return frames


def emotions():
    return [expression.claim(STANDARD)[0] for expression in Library().expressions.values()]


def visemes():
    return [STANDARD.pose(shape) for shape in SHAPES.values()]


def single_units(level=0.8):
    """AU8 needs an open jaw, and FACS alone tells AU27 from AU26; the tongue carries no marker."""
    alone = [{name: level} for name in UNITS if name not in ("AU8", "AU19", "AU27")]
    return [STANDARD.pose(pose) for pose in (*alone, {"AU8": 0.6 * level, "AU26": level})]


def markers_on(head, poses, points=POINTS):
    """[frames, markers, 3] in millimetres, from the mesh itself and not from the stored table."""
    vertices = [feature_vertices(head)[point] for point in points.values()]
    return 1e3 * np.array([head.vertices(pose)[vertices] for pose in poses], dtype=float)


def captured(positions, seed=0, noise=0.3, lost=0.03, rate=RATE):
    """In a room with z up, with the body drifting. About `lost` of the positions fall in gaps of up to 0.15 s."""
    random = np.random.default_rng(seed)
    drift = 40 * np.sin(np.outer(np.arange(len(positions)) / rate, (0.9, 0.5, 1.3)))[:, None]
    turned = positions @ np.array([[0.6, 0.8, 0], [0, 0, 1], [0.8, -0.6, 0]])
    seen = turned + drift + (300, -800, 1500) + random.normal(0, noise, positions.shape)
    longest = round(0.15 * rate)
    for _ in range(round(lost * positions[..., 0].size / (longest / 2))):
        start = random.integers(len(seen))
        seen[start : start + random.integers(1, longest + 1), random.integers(seen.shape[1])] = np.nan
    return seen


def _lines(first_cells, positions, separator):
    for first, row in zip(first_cells, positions.reshape(len(positions), -1).tolist(), strict=True):
        yield separator.join([first, *(f"{value:.7g}" for value in row)]).replace("nan", "")


def write_trc(path, positions, names=POINTS, rate=RATE):
    header = [
        "PathFileType\t4\t(X/Y/Z)\ttake.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"{rate}\t{rate}\t{len(positions)}\t{len(names)}\tmm",
        "Frame#\tTime\t" + "\t\t\t".join(names),
        "\t\t" + "\t".join(f"{axis}{number + 1}" for number in range(len(names)) for axis in "XYZ"),
        "",
    ]
    starts = [f"{frame + 1}\t{frame / rate:.3f}" for frame in range(len(positions))]
    path.write_text("\n".join([*header, *_lines(starts, positions, "\t")]) + "\n")
    return path


def write_csv(path, positions, names=POINTS, rate=RATE):
    header = ",".join(["time", *(f"{name}_{axis}" for name in names for axis in "xyz")])
    starts = [f"{frame / rate:.4f}" for frame in range(len(positions))]
    path.write_text("\n".join([header, *_lines(starts, positions, ",")]) + "\n")
    return path


def write_vicon_csv(path, positions, names=POINTS, rate=RATE):
    header = ["Trajectories", str(rate), ",," + ",,,".join(f"Ada:{name}" for name in names)]
    header += ["Frame,Sub Frame" + ",X,Y,Z" * len(names), "," + ",mm" * 3 * len(names)]
    starts = [f"{frame + 1},0" for frame in range(len(positions))]
    path.write_text("\n".join([*header, *_lines(starts, positions, ",")]) + "\n")
    return path


def write_c3d(path, positions, names=POINTS, rate=RATE):
    import c3d

    writer = c3d.Writer(point_rate=rate)
    points = np.zeros((*positions.shape[:2], 5), np.float32)
    points[..., :3], points[..., 3] = np.nan_to_num(positions), -1.0 * np.isnan(positions[..., 0])
    with path.open("wb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        writer.add_frames([(frame, np.zeros((0, 0))) for frame in points])
        writer.set_point_labels(list(names))
        writer.write(file)
    return path


def errors(recording, truth):
    """The root mean square error of the facial channels: of all, of those in use at the moment, and by channel."""
    names = [name for name in recording.names if name in FACIAL]
    wanted = truth[:, [STANDARD.index[name] for name in names]]
    off = recording.values[:, [recording.names.index(name) for name in names]] - wanted
    is_active = wanted > 0.05
    by_channel = {
        name: np.sqrt(np.mean(off[rows, at] ** 2)) for at, name in enumerate(names) if (rows := is_active[:, at]).any()
    }
    return np.sqrt(np.mean(off**2)), np.sqrt(np.mean(off[is_active] ** 2)), by_channel
