"""`hefes convert IN OUT`: any recording or timeline that we read to any that we write."""

import argparse
import sys
from pathlib import Path

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import check_output
from hefes_ros.behavior.mirror.sides import SIDEWAYS
from hefes_ros.cli.pose_options import add_calibration_option, add_library_options, open_calibration, open_library
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.recordings import WRITERS, read_recording, write_recording
from hefes_ros.timeline import TIMELINE_SUFFIXES

_KINDS_BY_SUFFIX = {"": "csv", ".csv": "csv", ".txt": "csv", ".fap": "fap", ".trc": "trc"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="IN", help="a timeline (.yaml), or a recording of any known kind")
    parser.add_argument("output", type=Path, metavar="OUT", help="a .csv, a .fap, a .trc or a timeline (.yaml)")
    parser.add_argument("--rate", type=float, default=50.0, help="frames a second taken from a timeline (default: 50)")
    parser.add_argument("--to", choices=WRITERS, help="the kind to write, where OUT's ending does not say it")
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it is already there")
    add_recording_options(parser)


def add_recording_options(parser: argparse.ArgumentParser) -> None:
    """What `read_input` needs. The readers' messages name these options."""
    parser.add_argument("--fps", type=float, help="the video's frame rate, or the base of Live Link timecodes")
    parser.add_argument("--face", type=int, metavar="N", help="which face, if the file holds several")
    parser.add_argument("--full-scale", type=float, metavar="X", help="the tracker's value for full intensity")
    parser.add_argument("--emotions", action="store_true", help="use FaceReader's emotions, not its action units")
    parser.add_argument("--swap-sideways", choices=SIDEWAYS, default="none", help="swap left and right of that pair")
    parser.add_argument("--markers", type=Path, metavar="FILE", help="motion capture: where each marker sits")
    parser.add_argument("--neutral", metavar="S|FILE", help="motion capture: when the face rests, or a take of that")
    add_library_options(parser)
    add_calibration_option(parser)


def input_files(path: Path, arguments: argparse.Namespace) -> list[Path]:
    """Those that no output may replace."""
    return [Path(each) for each in (path, arguments.markers, arguments.neutral, arguments.calibration) if each]


def read_input(path: Path, arguments: argparse.Namespace) -> Recording:
    calibration = open_calibration(arguments)
    return read_recording(
        path,
        open_library(arguments).expressions,
        channels=calibration.channels if calibration else STANDARD,
        fps=arguments.fps,
        face=arguments.face,
        full_scale=arguments.full_scale,
        emotions=arguments.emotions,
        swap_sideways=arguments.swap_sideways,
        markers=arguments.markers,
        neutral=arguments.neutral,
    )


def run(arguments: argparse.Namespace) -> None:
    _check_output(arguments)
    recording = read_any(arguments.input, arguments, arguments.rate)
    for note in recording.notes:
        print(f"hefes convert: {arguments.input}: {note}", file=sys.stderr)
    for note in _write(recording, arguments):
        print(f"hefes convert: {arguments.output}: {note}", file=sys.stderr)
    size = f"{len(recording.times):,} frames of {len(recording.names)} channels, {recording.times[-1]:.2f} s"
    print(f"wrote {arguments.output}: {size}")


def read_any(path: Path, arguments: argparse.Namespace, rate: float) -> Recording:
    """A recording, or a timeline sampled at `rate`."""
    if path.suffix.lower() not in TIMELINE_SUFFIXES:
        return read_input(path, arguments)
    from hefes_ros.timeline.reading import read_timeline
    from hefes_ros.timeline.sampling import sample
    from hefes_ros.timeline.timeline import Stage

    stage = Stage.of(open_library(arguments).expressions, open_calibration(arguments))
    return sample(read_timeline(path, stage), rate)


def _write(recording: Recording, arguments: argparse.Namespace) -> list[str]:
    if arguments.to or arguments.output.suffix.lower() not in TIMELINE_SUFFIXES:
        kind = arguments.to or _KINDS_BY_SUFFIX[arguments.output.suffix.lower()]
        return write_recording(recording, arguments.output, kind)
    from hefes_ros.timeline.writing import write_timeline

    write_timeline(recording, arguments.output)
    return []


def _check_output(arguments: argparse.Namespace) -> None:
    check_output(arguments.output, arguments.overwrite, *input_files(arguments.input, arguments))
    if not arguments.to and arguments.output.suffix.lower() not in (*_KINDS_BY_SUFFIX, *TIMELINE_SUFFIXES):
        raise FileError(
            arguments.output, "would hold CSV; end its name in .csv, .fap, .trc or .yaml, or say so with --to"
        )
