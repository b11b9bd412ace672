"""Reads a timeline's file, or a recording as a timeline of one clip."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from hefes_ros.animation.motion import Planner
from hefes_ros.animation.request import Request
from hefes_ros.base.errors import FileError, quoted, suggestion
from hefes_ros.base.files import MEGABYTE
from hefes_ros.base.yaml_file import Field, parse_yaml, read_yaml
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import lip_sync, wav
from hefes_ros.timeline import TIMELINE_SUFFIXES
from hefes_ros.timeline.clips import CURVE_ATTACK_S, CURVE_RELEASE_S, KINDS, ClipReader
from hefes_ros.timeline.keyframes import recording_requests
from hefes_ros.timeline.timeline import MAX_DURATION_S, Stage, Timeline, end_of, start_of

VERSION = 1
MAX_BYTES = 16 * MEGABYTE
MAX_TRACKS = 16
MAX_CLIPS = 50_000
MAX_VALUES = 50_000_000
_OPEN_HOLD_S = 1.0
_TOUCHING_S = 1e-6


def is_timeline(path: Path) -> bool:
    return path.suffix.lower() in TIMELINE_SUFFIXES


def read_timeline(path: Path, stage: Stage) -> Timeline:
    return _timeline(read_yaml(path, MAX_BYTES), stage, path.parent)


def parse_timeline(text: str, stage: Stage) -> Timeline:
    """The files that it names are relative to the working folder."""
    return _timeline(parse_yaml(text.encode(), Path("the timeline"), MAX_BYTES), stage, Path())


def timeline_of(recording: Recording, path: Path, stage: Stage) -> Timeline:
    """`path` is the recording's file; a WAV file is heard as well as seen."""
    template = Request("curve", priority=0, attack=CURVE_ATTACK_S, hold=0.0, release=CURVE_RELEASE_S)
    requests = recording_requests(template, recording, 0.0)
    duration = max(map(end_of, requests), default=0.0)
    if not requests or duration > MAX_DURATION_S:
        raise FileError(path, f"has nothing to play, or passes the limit of {MAX_DURATION_S:g} s")
    sounds = [(0.0, wav.read_sound(path))] if lip_sync.is_audio(path) else []
    return Timeline(requests, stage.channels, duration, sounds, recording.notes)


def _timeline(root: Field, stage: Stage, folder: Path) -> Timeline:
    fields = root.versioned_fields(VERSION, required=("tracks",), optional=("description", "duration"))
    tracks = fields["tracks"].entries()
    if len(tracks) > MAX_TRACKS or sum(len(track.elements()) for track in tracks.values()) > MAX_CLIPS:
        raise fields["tracks"].error(f"passes the limit of {MAX_TRACKS} tracks or {MAX_CLIPS:,} clips")
    reader, planner = ClipReader(stage, folder), Planner(stage.channels, {})
    requests: list[Request] = []
    clip_ends: dict[tuple[int, int], float] = {}
    stored_values = 0
    for number, (name, track) in enumerate(tracks.items()):
        clips = sorted(enumerate(map(clip_fields, track.elements())), key=lambda entry: entry[1][0])
        for place, (at, kind, clip) in clips:
            read = reader.read(kind, clip, at, number)
            clip_ends[number, place] = max(map(end_of, read), default=at)
            for request in read:
                request.source = f"{name[:60]}/{request.source}"
                with clip[kind].blamed():  # what animation would refuse is refused here, with its line
                    clamped = planner.plan(request, at).clamped
                if clamped:
                    reader.notes.append(str(clip[kind].error(clamped)))
                if (stored_values := stored_values + len(request.values)) > MAX_VALUES:
                    raise clip[kind].error(f"passes the limit of {MAX_VALUES:,} keyframe values in one timeline")
                requests.append(request)
    if not requests:
        raise fields["tracks"].error("has no clip that moves the face")
    duration = _duration(requests, [at + sound.duration for at, sound in reader.sounds], fields)
    closed = [_closed(request, duration) if request.hold < 0 else request for request in requests]
    _part_touching(closed)
    return Timeline(closed, stage.channels, duration, reader.sounds, reader.notes[:20], clip_ends)


def clip_fields(entry: Field) -> tuple[float, str, dict[str, Field]]:
    """Its time, its kind and all its keys."""
    keys = [key.casefold().replace(" ", "_").replace("-", "_") for key in entry.entries()]
    kinds = [key for key in keys if key in KINDS]
    if len(kinds) != 1:
        strange = [key for key in keys if key != "at" and not any(key in others for others in KINDS.values())]
        hint = f"; {quoted(strange[0])} is none: {suggestion(strange[0], KINDS)}" if strange and not kinds else ""
        raise entry.error(f"a clip has exactly one of {', '.join(KINDS)}{hint}")
    fields = entry.fields(required=("at", kinds[0]), optional=KINDS[kinds[0]])
    return fields["at"].number(0, MAX_DURATION_S), kinds[0], fields


def _duration(requests: list[Request], sound_ends: list[float], fields: dict[str, Field]) -> float:
    """An open request ends with the timeline, unless the next of its source has replaced it by then."""
    last = {request.source: request for request in sorted(requests, key=start_of)}.values()

    def needed(open_hold_s: float) -> float:
        ends = [end_of(r) if r.hold >= 0 else start_of(r) + r.attack + open_hold_s + r.release for r in last]
        return max(ends + sound_ends)

    if "duration" not in fields:
        return needed(_OPEN_HOLD_S)
    if (duration := fields["duration"].number(0, MAX_DURATION_S)) < needed(0.0) - 0.01:
        raise fields["duration"].error(f"is shorter than the clips, which need {needed(0.0):.2f} s")
    return duration


def _part_touching(requests: list[Request]) -> None:
    """A clip that ends just where the next begins ends a moment sooner, or rounding would decide if they overlap."""
    last: dict[str, Request] = {}
    for request in sorted(requests, key=start_of):
        before, last[request.source] = last.get(request.source), request
        if before and before.release > _TOUCHING_S and abs(end_of(before) - start_of(request)) < _TOUCHING_S:
            before.release -= _TOUCHING_S


def _closed(request: Request, duration: float) -> Request:
    """Gives an open request the hold that ends it with the timeline. Keys past that point are dropped."""
    room = duration - request.release - start_of(request)
    keys = max(int(np.searchsorted(request.times, room, "right")), 1)
    times, values = request.times[:keys], request.values[: keys * len(request.names)]
    return replace(request, times=times, values=values, hold=max(room - max([request.attack, *times[-1:]]), 0.0))
