"""Reads stimuli, and resolves them to motion that needs no library."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import quoted, suggestion
from hefes_ros.base.yaml_file import Field
from hefes_ros.experiment.names import MAX_NAME_LENGTH, read_text, unique_entries
from hefes_ros.experiment.protocol import Stimulus, digest
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.expression import main_name, resolve
from hefes_ros.facs.notation import is_notation
from hefes_ros.morphing.space import EmotionalSpace
from hefes_ros.timeline.loading import load
from hefes_ros.timeline.timeline import Stage, Timeline

MAX_STIMULI = 500
MAX_TIMELINE_S = 600.0
_KINDS = ("expression", "affect", "timeline")


class StimulusReader:
    def __init__(self, stage: Stage, folder: Path, definitions: Field | None) -> None:
        self._stage, self._folder = stage, folder
        self.timelines: dict[str, Timeline] = {}
        self.timeline_files: dict[str, Path] = {}
        entries = unique_entries(definitions, MAX_STIMULI) if definitions else {}
        self.names = list(entries)
        self._defined = {main_name(name): self._define(name, field) for name, field in entries.items()}

    def named(self, field: Field) -> Stimulus:
        """One of the protocol's own, a library expression or FACS notation."""
        text = read_text(field, MAX_NAME_LENGTH)
        if (name := main_name(text)) in self._defined:
            return self._defined[name]
        if name not in self._stage.expressions and not is_notation(text, self._stage.channels):
            known = [*self._defined, *self._stage.expressions]
            raise field.error(f"unknown stimulus {quoted(text)}; {suggestion(text, known)}")
        name = name if name in self._stage.expressions else "".join(text.split())
        return Stimulus(name, name, name.replace("_", " "), self._expression(field))

    def _define(self, name: str, field: Field) -> Stimulus:
        fields = field.fields(optional=(*_KINDS, "answer", "prompt"))
        if sum(kind in fields for kind in _KINDS) != 1:
            raise field.error(f"a stimulus has exactly one of {', '.join(_KINDS)}")
        answer = read_text(fields["answer"], MAX_NAME_LENGTH) if "answer" in fields else name
        prompt = read_text(fields["prompt"]) if "prompt" in fields else name.replace("_", " ")
        if "timeline" in fields:
            return Stimulus(name, answer, prompt, timeline=self._timeline(fields["timeline"]))
        pose = self._affect(fields["affect"]) if "affect" in fields else self._expression(fields["expression"])
        return Stimulus(name, answer, prompt, pose)

    def _expression(self, field: Field) -> dict[str, float]:
        with field.blamed():
            pose, _ = resolve(field.text(), self._stage.expressions, self._stage.channels)
        if (beyond := np.flatnonzero(np.abs(self._stage.channels.clamp(pose) - pose) > 1e-6)).size:
            channel = self._stage.channels.channels[beyond[0]]
            raise field.error(f"{channel.name} is outside {channel.lowest:g}..{channel.highest:g}")
        return self._by_name(pose)

    def _affect(self, field: Field) -> dict[str, float]:
        if not field.is_list or len(field.elements()) not in (2, 3):
            raise field.error("write it as [valence, arousal] or [valence, arousal, dominance]")
        return self._by_name(self._space.pose(*(element.number(-1, 1) for element in field.elements())))

    def _timeline(self, field: Field) -> str:
        path = field.path(self._folder)
        with field.blamed():
            timeline = load(str(path), "", self._stage)
        if timeline.sounds:
            raise field.error("this timeline has sound, which an experiment does not play")
        if timeline.duration > MAX_TIMELINE_S:
            raise field.error(f"this timeline passes the limit of {MAX_TIMELINE_S:g} s for a stimulus")
        motion = [
            [list(r.names), int(r.priority), int(r.mode), _rounded(r.values), _rounded(r.times), _rounded(envelope)]
            for r in timeline.requests
            for envelope in [(r.start or 0, r.intensity, r.attack, r.decay, r.sustain, r.hold, r.release)]
        ]
        key = digest(motion)
        self.timelines[key], self.timeline_files[key] = timeline, path
        return key

    def _by_name(self, pose: Floats) -> dict[str, float]:
        return {name: value for name, value in zip(self._stage.channels.names, _rounded(pose), strict=True) if value}

    @cached_property
    def _space(self) -> EmotionalSpace:
        return EmotionalSpace(self._stage.expressions.values(), self._stage.channels)


def _rounded(values: Iterable[float]) -> list[float]:
    """So that the last bits of another NumPy's arithmetic do not pass for a change of the protocol."""
    return [round(float(value), 5) + 0.0 for value in values]
