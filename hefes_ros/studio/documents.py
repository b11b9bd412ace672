"""A timeline's file as the JSON that the page edits, and back.

A document is `{description, duration, tracks: [{name, clips}]}`. A clip has the keys that it has in the file, and each
curve is a list of `[seconds, value]`. Whether the clips make sense is left to the timeline's own reader.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.files import typed_path
from hefes_ros.base.yaml_file import Field, to_yaml
from hefes_ros.studio.asked import is_inside, is_number, is_text
from hefes_ros.timeline.clips import KINDS
from hefes_ros.timeline.reading import MAX_CLIPS, MAX_TRACKS, VERSION, clip_fields
from hefes_ros.timeline.timeline import MAX_DURATION_S

Document = dict[str, Any]
MAX_KEYS = 200_000
_FILE_KEYS = ("recording", "speech", "audio")
_TEXT_KEYS = ("expression", "gesture", "say", "voice", "mode", *_FILE_KEYS)
_POINT_KEYS = ("affect", "look_at")


def document_of(root: Field) -> Document:
    fields = root.versioned_fields(VERSION, required=("tracks",), optional=("description", "duration"))
    tracks, count = [], 0
    for name, track in fields["tracks"].entries().items():
        tracks.append({"name": name, "clips": (clips := [])})
        for entry in track.elements():
            clips.append(clip := {key: _plain(key, field) for key, field in clip_fields(entry)[2].items()})
            if (count := count + 1 + sum(map(len, clip.get("curves", {}).values()))) > MAX_KEYS:
                raise entry.error(f"passes the editor's limit of {MAX_KEYS:,} keys; `hefes play` can still play it")
    return {
        "description": fields["description"].text() if "description" in fields else "",
        "duration": fields["duration"].number(0, MAX_DURATION_S) if "duration" in fields else None,
        "tracks": tracks,
    }


def _plain(key: str, field: Field) -> Any:
    if key in _TEXT_KEYS:
        return field.text()
    if key in _POINT_KEYS:
        return [axis.number() for axis in field.elements()]
    if key == "envelope":
        return [{name.casefold(): v.number() for name, v in phase.entries().items()} for phase in field.elements()]
    if key == "curves":
        curves = {name: curve.numbered_entries(0, MAX_DURATION_S) for name, curve in field.entries().items()}
        return {name: [[time, value.number()] for time, value in keys.items()] for name, keys in curves.items()}
    return field.number()


def text_of(document: Any, folder: Path, is_for_playing: bool = False) -> str:
    """It may name files only inside `folder`. For playing, those get their whole paths."""

    def locate(name: str) -> str:
        path = typed_path(name, folder)
        if not is_inside(folder, path):
            raise HefesError(f"a timeline in the studio may name files only inside {folder}; move {quoted(name)} there")
        return str(path.resolve()) if is_for_playing else name

    _expect(isinstance(document, dict) and isinstance(document.get("tracks"), list), "a list of tracks")
    _expect(len(document["tracks"]) <= MAX_TRACKS, f"at most {MAX_TRACKS} tracks")
    content: dict[str, Any] = {"version": VERSION}
    for key, is_right in (("description", is_text), ("duration", is_number)):
        if document.get(key):
            _expect(is_right(document[key]), f"a plain {key}")
            content[key] = document[key]
    tracks = content["tracks"] = {}
    for track in document["tracks"]:
        _expect(isinstance(track, dict) and is_text(track.get("name")), "a name for each track")
        name, clips = track["name"].strip(), track.get("clips")
        _expect(name not in (*tracks, "", "<<"), "a name of its own for each track")
        _expect(isinstance(clips, list) and len(clips) <= MAX_CLIPS, f"a list of at most {MAX_CLIPS:,} clips")
        tracks[name] = [_written_clip(clip, locate) for clip in clips]
    return to_yaml(content, compact_leaves=True)


def _written_clip(clip: Any, locate: Callable[[str], str]) -> dict[str, Any]:
    kinds = [key for key in clip if key in KINDS] if isinstance(clip, dict) else []
    _expect(len(kinds) == 1 and "at" in clip, "a time and one kind for each clip")
    keys = ("at", kinds[0], *KINDS[kinds[0]])
    _expect(clip.keys() <= set(keys), f"only {', '.join(keys)} in such a clip")
    return {key: _written(key, clip[key], locate) for key in keys if key in clip}


def _written(key: str, value: Any, locate: Callable[[str], str]) -> Any:
    if key in _TEXT_KEYS:
        _expect(is_text(value), f"a text as `{key}`")
        return locate(value) if key in _FILE_KEYS or (key == "voice" and value.endswith(".onnx")) else value
    if key in _POINT_KEYS:
        _expect(_are_numbers(value), f"numbers as `{key}`")
    elif key == "envelope":
        _expect(isinstance(value, list) and all(map(_is_phase, value)), "a list of phases as `envelope`")
    elif key == "curves":
        _expect(isinstance(value, dict) and all(map(is_text, value)), "curves by channel")
        return {name: _written_curve(keys) for name, keys in value.items()}
    else:
        _expect(is_number(value), f"a number as `{key}`")
        return _tidy(value)
    return value


def _written_curve(keys: Any) -> dict[float, float]:
    _expect(isinstance(keys, list) and all(_are_numbers(key) and len(key) == 2 for key in keys), "[time, value] keys")
    curve = {_tidy(time): _tidy(value) for time, value in keys}
    _expect(len(curve) == len(keys), "a time of its own for each key of a curve")
    return curve


def _is_phase(phase: Any) -> bool:
    return isinstance(phase, dict) and all(map(is_text, phase)) and all(map(is_number, phase.values()))


def _are_numbers(values: Any) -> bool:
    return isinstance(values, list) and all(map(is_number, values))


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else number


def _expect(is_so: bool, what: str) -> None:
    if not is_so:
        raise HefesError(f"the timeline needs {what}")
