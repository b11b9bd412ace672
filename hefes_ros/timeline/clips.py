"""Each kind of clip, as requests."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from hefes_ros.animation.request import Mode, Request
from hefes_ros.base.yaml_file import Field
from hefes_ros.behavior import gestures
from hefes_ros.behavior.look_at import LookAt, LookSettings
from hefes_ros.behavior.speech import voice
from hefes_ros.behavior.speech.articulation import articulate
from hefes_ros.behavior.speech.requests import speech_requests
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.facs.expression import main_name, resolve
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import lip_sync, wav
from hefes_ros.formats.recordings import read_recording
from hefes_ros.morphing.mood import Mood
from hefes_ros.morphing.space import EmotionalSpace
from hefes_ros.timeline import envelope
from hefes_ros.timeline.envelope import read_envelope, seconds
from hefes_ros.timeline.keyframes import keyframe_requests, recording_requests
from hefes_ros.timeline.timeline import MAX_DURATION_S, Stage

Fields = Mapping[str, Field]

# The key that makes a clip of that kind, and the other keys that it takes beside `at`.
KINDS = {
    "expression": ("intensity", "mode", *envelope.KEYS),
    "affect": ("intensity", "mode", *envelope.KEYS),
    "curves": ("intensity", "mode", "attack", "hold", "release"),
    "recording": ("intensity", "mode", "attack", "hold", "release", "fps", "face"),
    "look_at": ("hold",),
    "gesture": ("intensity", "speed"),
    "say": ("intensity", "voice", "speed"),
    "speech": ("intensity", "audio"),
}
CURVE_ATTACK_S, CURVE_RELEASE_S = 0.1, 0.3


class ClipReader:
    """Reads the clips of one timeline. Give it each track's in order of time."""

    def __init__(self, stage: Stage, folder: Path) -> None:
        self._stage, self._folder = stage, folder
        self._curves_read: Counter[tuple[int, str]] = Counter()
        self._looks: dict[int, LookAt] = {}
        self._files: dict[tuple, Recording] = {}
        self.sounds: list[tuple[float, Sound]] = []
        self.notes: list[str] = []

    def read(self, kind: str, fields: Fields, at: float, track: int) -> list[Request]:
        """A request with a negative hold is open."""
        read: Callable[[Fields, float, int], list[Request]] = getattr(self, f"_{kind}")
        with fields[kind].blamed():
            requests = read(fields, at, track)
        intensity = fields["intensity"].number(0, 2) if "intensity" in fields else 1.0
        for request in requests:
            request.priority = track
            if "mode" in fields:
                request.mode = Mode[fields["mode"].choice(("override", "add", "blend")).upper()]
            if kind not in ("say", "speech"):
                request.intensity = intensity
        return requests

    def _expression(self, fields: Fields, at: float, _: int) -> list[Request]:
        text, channels = fields["expression"].text(), self._stage.channels
        pose, claimed = resolve(text, self._stage.expressions, channels)
        known = self._stage.expressions.get(main_name(text))
        names = [channels.names[index] for index in np.flatnonzero(claimed)]
        request = Request(
            "pose", names=names, values=pose[claimed].tolist(), start=at, affect=(known and known.affect) or ()
        )
        return [read_envelope(fields).applied(request)]

    def _affect(self, fields: Fields, at: float, _: int) -> list[Request]:
        point = _numbers(fields["affect"], (2, 3), 1.0, "[valence, arousal] or [valence, arousal, dominance]")
        return [read_envelope(fields).applied(replace(self._mood.request(point), source="pose", start=at))]

    def _curves(self, fields: Fields, at: float, track: int) -> list[Request]:
        """Channels with the same key times share a request."""
        curves: dict[tuple[float, ...], dict[str, list[float]]] = {}
        for name, curve in fields["curves"].entries().items():
            with curve.blamed():
                self._stage.channels.spelling(name)
            keys = curve.numbered_entries(0, MAX_DURATION_S)
            if not keys:
                raise curve.error("has no keys; write them as {seconds: value, ...}")
            curves.setdefault(tuple(keys), {})[name] = [value.number() for value in keys.values()]
        requests: list[Request] = []
        for times, columns in curves.items():
            values = np.array(list(columns.values())).T
            template = self._curve_template(fields, track, next(iter(columns)))
            requests += keyframe_requests(template, list(columns), at + np.array(times), values)
        return requests

    def _recording(self, fields: Fields, at: float, track: int) -> list[Request]:
        path = self._path(fields["recording"])
        fps = fields["fps"].number(0.01, 10_000) if "fps" in fields else None
        face = fields["face"].integer(0) if "face" in fields else None
        if (recording := self._files.get((path, fps, face))) is None:
            recording = read_recording(path, self._stage.expressions, channels=self._stage.channels, fps=fps, face=face)
            self._files[path, fps, face] = recording
            self.notes += [f"{path.name}: {note}" for note in recording.notes]
        return recording_requests(self._curve_template(fields, track, "recording"), recording, at)

    def _look_at(self, fields: Fields, at: float, track: int) -> list[Request]:
        point = _numbers(fields["look_at"], (3,), 1e6, "[x, y, z], in metres ahead, to the left and up")
        look = self._looks.setdefault(track, LookAt(self._stage.body))
        if "hold" in fields:
            return look.look(point, at, LookSettings(look_timeout=max(seconds(fields, "hold", 0.0), 0.1)))
        requests = look.look(point, at, LookSettings(look_timeout=3600.0))
        return [replace(request, hold=-1.0) for request in requests]

    def _gesture(self, fields: Fields, at: float, _: int) -> list[Request]:
        speed = fields["speed"].number(gestures.SLOWEST, gestures.FASTEST) if "speed" in fields else 1.0
        request = gestures.gesture_request(fields["gesture"].text(), speed, self._stage.body.neck_turn_s)
        return [replace(request, source="gesture", start=at)]

    def _say(self, fields: Fields, at: float, _: int) -> list[Request]:
        name = fields["voice"].text() if "voice" in fields else voice.DEFAULT_VOICE
        speed = fields["speed"].number(voice.SLOWEST, voice.FASTEST) if "speed" in fields else 1.0
        spoken = voice.synthesise(
            fields["say"].text(), str(self._path(fields["voice"])) if name.endswith(".onnx") else name, speed
        )
        self.sounds.append((at, spoken.sound))
        return self._lips(articulate(spoken.cues), fields, at)

    def _speech(self, fields: Fields, at: float, _: int) -> list[Request]:
        path = self._path(fields["speech"])
        if "audio" in fields or lip_sync.is_audio(path):
            self.sounds.append((at, wav.read_sound(self._path(fields.get("audio", fields["speech"])))))
        return self._lips(lip_sync.read_recording(path), fields, at)

    def _lips(self, lips: Recording, fields: Fields, at: float) -> list[Request]:
        intensity = fields["intensity"].number(0.1, 1.5) if "intensity" in fields else 1.0
        return speech_requests(lips, at, lead_s=self._stage.speech_lead_s, intensity=intensity)

    def _curve_template(self, fields: Fields, track: int, name: str) -> Request:
        """Its source depends on no curve of another name, so it stays the same when a playing timeline is edited."""
        self._curves_read[track, name] += 1
        source = f"{name[:40]}.{self._curves_read[track, name]}"
        attack, release = seconds(fields, "attack", CURVE_ATTACK_S), seconds(fields, "release", CURVE_RELEASE_S)
        return Request(source, attack=attack, hold=seconds(fields, "hold", 0.0), release=release)

    def _path(self, field: Field) -> Path:
        return field.path(self._folder)

    @cached_property
    def _mood(self) -> Mood:
        mood = Mood()
        mood.configure(EmotionalSpace(self._stage.expressions.values(), self._stage.channels))
        return mood


def _numbers(field: Field, lengths: tuple[int, ...], most: float, form: str) -> list[float]:
    if not field.is_list or len(field.elements()) not in lengths:
        raise field.error(f"write it as {form}")
    return [element.number(-most, most) for element in field.elements()]
