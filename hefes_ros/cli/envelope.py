"""`hefes envelope IN [PLOT]`: the request that comes nearest to a recorded movement."""

import argparse
import sys
from pathlib import Path

import numpy as np

from hefes_ros.animation.request import Request
from hefes_ros.base.errors import FileError, HefesError, require_extra
from hefes_ros.base.files import check_output, replacing
from hefes_ros.cli.convert import add_recording_options, input_files, read_any
from hefes_ros.cli.pose_options import open_calibration
from hefes_ros.facs.channels import STANDARD, ChannelSet
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.table import seconds
from hefes_ros.timeline.envelope_fit import fit_envelope
from hefes_ros.timeline.movements import find_movements

_TIMELINE_RATE = 100.0
_PHASES = ("attack", "decay", "sustain", "hold", "release")
_POOR = 0.8
_MOST_LISTED = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="IN", help="a recording of any known kind, or a timeline")
    parser.add_argument("plot", type=Path, nargs="?", metavar="PLOT", help="a .png, .svg or .pdf of the fit")
    parser.add_argument("--channels", metavar="A,B", help="such as AU6,AU12 or head_pitch (default: the facial ones)")
    parser.add_argument("--at", metavar="S", help="the movement nearest to this time (default: the largest)")
    parser.add_argument("--between", nargs=2, metavar="S", help="this stretch, in place of a movement that was found")
    parser.add_argument("--overwrite", action="store_true", help="replace PLOT if it is already there")
    add_recording_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.plot:
        if arguments.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise FileError(arguments.plot, "a plot is written as .png, .svg or .pdf")
        check_output(arguments.plot, arguments.overwrite, *input_files(arguments.input, arguments))
        require_extra("plot", "matplotlib")
    calibration = open_calibration(arguments)
    channels = calibration.channels if calibration else STANDARD
    recording = read_any(arguments.input, arguments, _TIMELINE_RATE)
    for note in recording.notes:
        _note(arguments, note)
    names = _names(recording, channels, arguments)
    fit = fit_envelope(recording, names, *_stretch(recording, names, arguments), channels)
    if fit.explained < _POOR:
        _note(arguments, "one envelope fits this poorly; narrow it with --between or --channels")
    if fit.request.hold < 0.0:
        _note(arguments, "the movement does not end, so the request holds until it is cancelled")
    print(f"# The movement at {fit.request.start:g} s: {fit.explained:.0%} explained, error {fit.error:.3f} RMS")
    print(_as_command(fit.request), "# Or as a timeline's clip:", _as_clip(fit.request), sep="\n")
    if arguments.plot:
        from hefes_ros.timeline.envelope_plot import plot_fit

        with replacing(arguments.plot) as scratch:
            plot_fit(fit, arguments.input.name, scratch)


def _note(arguments: argparse.Namespace, text: str) -> None:
    print(f"hefes envelope: {arguments.input}: {text}", file=sys.stderr)


def _names(recording: Recording, channels: ChannelSet, arguments: argparse.Namespace) -> list[str]:
    known = [
        name for name, values in zip(recording.names, recording.values.T, strict=True) if np.isfinite(values).any()
    ]
    if arguments.channels:
        wanted = channels.layout(arguments.channels.replace(",", " ").replace("+", " ").split()).claimed
    else:
        wanted = channels.facial
    if not (names := [name for name in known if wanted[channels.index[name]]]):
        raise FileError(
            arguments.input, f"has none of those channels; --channels may name {', '.join(known) or 'none'}"
        )
    return names


def _stretch(recording: Recording, names: list[str], arguments: argparse.Namespace) -> tuple[float, float]:
    if arguments.between:
        if arguments.at:
            raise HefesError("give either --at or --between")
        return seconds(arguments.between[0]), seconds(arguments.between[1])
    if not (movements := find_movements(recording, names)):
        raise FileError(
            arguments.input, "nothing moves in it; the head and the eyes count only if --channels names them"
        )
    if arguments.at:
        if not 0.0 <= (at := seconds(arguments.at)) <= recording.times[-1]:
            raise FileError(arguments.input, f"lasts {recording.times[-1]:.2f} s, so --at {at:g} lies outside it")
        chosen = min(movements, key=lambda each: abs(min(max(at, each.start), each.end) - at))
        return chosen.start, chosen.end
    largest = sorted(movements, key=lambda each: -each.size)[:_MOST_LISTED]
    if len(movements) > 1:
        others = ", ".join(f"{time:.1f}" for time in sorted(each.peak for each in largest[1:]))
        _note(arguments, f"the largest of {len(movements)} movements was taken; --at gives another, such as {others}")
    return largest[0].start, largest[0].end


def _notation(request: Request) -> str:
    """Two sides at one value go by their pair's name."""
    values = dict(zip(request.names, request.values, strict=True))
    for name in [name for name in values if name[:2] == "AU" and name[-1] == "L" and name != "AU30L"]:
        if values.get(name[:-1] + "R") == values[name]:
            values = {name[:-1] if key in (name, name[:-1] + "R") else key: value for key, value in values.items()}
    return "+".join(f"{name}={value + 0.0:g}" for name, value in values.items())


def _as_command(request: Request) -> str:
    return f"hefes send {_notation(request)} " + " ".join(f"--{name} {getattr(request, name):g}" for name in _PHASES)


def _as_clip(request: Request) -> str:
    """A clip's envelope has no open hold, so one that never ends is held for a second."""
    phases = [f"{{attack: {request.attack:g}}}"]
    phases += [f"{{decay: {request.decay:g}, to: {request.sustain:g}}}"] * (request.sustain < 1.0)
    phases += [f"{{hold: {request.hold if request.hold >= 0.0 else 1:g}}}", f"{{release: {request.release:g}}}"]
    return f"- {{at: {request.start:g}, expression: {_notation(request)}, envelope: [{', '.join(phases)}]}}"
