"""Reads a protocol. docs/experiments.md explains every key."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from hefes_ros.base.errors import quoted, suggestion
from hefes_ros.base.files import MEGABYTE, config_file, read_bytes, typed_path
from hefes_ros.base.yaml_file import Field, parse_yaml
from hefes_ros.experiment.names import listed, read_text, unique_entries, unique_names
from hefes_ros.experiment.protocol import (
    CHOICE,
    FREE_PLAY,
    OPERATOR,
    PARTICIPANT,
    PERSON,
    PRESENTERS,
    RATING,
    SCORE,
    Design,
    Participant,
    Phase,
    Question,
    Timing,
)
from hefes_ros.experiment.stimuli import MAX_STIMULI, StimulusReader
from hefes_ros.facs.expression import main_name
from hefes_ros.timeline.timeline import Stage, Timeline

VERSION = 1
MAX_PARTICIPANTS = 5000
MAX_GROUPS = 32
MAX_PHASES = 50
MAX_QUESTIONS = 100
MAX_OPTIONS = 24
MAX_TRIALS = 5000  # for one participant
MAX_SECONDS = 3600.0
WORDS = {"waiting": "We will start soon.", "paused": "A short break.", "finished": "All done. Thank you!"}
_ORDERS = ("fixed", "shuffled", "counterbalanced")
_KEYS_OF_ANY_PHASE = ("presenters", "presenter_order", "groups", "practice", "instructions", "note")
_KEYS_OF_TRIALS = ("ask", "intensities", "repeats", "order", "pace", "timing", "feedback")

T = TypeVar("T")


@dataclass(frozen=True)
class Protocol:
    path: Path
    content: bytes
    title: str
    participants: Mapping[str, Participant]
    design: Design
    stage: Stage
    timelines: Mapping[str, Timeline]  # by digest
    timeline_files: Mapping[str, Path]
    unused: tuple[str, ...]  # the questions and stimuli that it defines and no phase has


def find_protocol(name: str) -> Path:
    """A file, or the bare name of a protocol that comes with the package."""
    path = typed_path(name)
    shipped = {file.stem: file for file in config_file("experiments").glob("*.yaml")}
    return path if path.is_file() else shipped.get(name, path)


def read_protocol(path: Path, stage: Stage) -> Protocol:
    content = read_bytes(path, MEGABYTE)
    fields = parse_yaml(content, path).versioned_fields(
        VERSION,
        required=("seed", "participants", "phases"),
        optional=("title", "simulated", "admit", "stimuli", "questions", "timing", "words"),
    )
    participants = _participants(fields["participants"])
    stimuli = StimulusReader(stage, path.parent, fields.get("stimuli"))
    questions = unique_entries(fields["questions"], MAX_QUESTIONS) if "questions" in fields else {}
    reader = _PhaseReader(
        stimuli,
        {name: _question(name, field) for name, field in questions.items()},
        {name: name for name in unique_entries(fields["participants"], MAX_GROUPS)}
        if fields["participants"].is_mapping
        else {"all": "all"},
        _timing(fields.get("timing"), Timing()),
    )
    phases = tuple(reader.read(name, field) for name, field in unique_entries(fields["phases"], MAX_PHASES).items())
    if sum(phase.trial_count for phase in phases) > MAX_TRIALS:
        raise fields["phases"].error(f"passes the limit of {MAX_TRIALS} trials for a participant")
    for group in {participant.group for participant in participants.values()}:
        if not any(phase.is_for(group) for phase in phases):
            raise fields["phases"].error(f"no phase is for the group {quoted(group)}")
    admitted = listed(fields["admit"], 2, least=0) if "admit" in fields else []
    words = fields["words"].fields(optional=WORDS) if "words" in fields else {}
    design = Design(
        seed=fields["seed"].integer(0, 10**15),
        phases=phases,
        admit=tuple(sorted({field.choice(("blinks", "mood")) for field in admitted})),
        simulated=_flag(fields, "simulated"),
        words=tuple(sorted((key, read_text(field)) for key, field in words.items())),
    )
    title = read_text(fields["title"], 200) if "title" in fields else "Experiment"
    asked = {question.name for phase in phases for question in phase.questions}
    shown = {stimulus.name for phase in phases for stimulus in phase.stimuli}
    unused = (
        *(f"the question {quoted(name)}" for name in questions if name not in asked),
        *(f"the stimulus {quoted(name)}" for name in stimuli.names if name not in shown),
    )
    timelines = stimuli.timelines, stimuli.timeline_files
    return Protocol(path, content, title, participants, design, stage, *timelines, unused)


def _participants(field: Field) -> dict[str, Participant]:
    groups = unique_entries(field, MAX_GROUPS) if field.is_mapping else {"all": field}
    members = []
    for group, codes in groups.items():
        if not (codes.is_list or codes.is_empty):
            raise codes.error("list each group's codes in brackets, as in control: [C01, C02]")
        members += [(group, place, code) for place, code in enumerate(codes.elements())]
    if not 0 < len(members) <= MAX_PARTICIPANTS:
        raise field.error(f"takes 1 to {MAX_PARTICIPANTS} participants")
    names = unique_names((code.text(), code) for _, _, code in members)
    return {name: Participant(name, group, place) for name, (group, place, _) in zip(names, members, strict=True)}


def _question(name: str, field: Field) -> Question:
    kinds = [key.casefold() for key in field.entries() if key.casefold() in (CHOICE, RATING, SCORE)]
    if len(kinds) != 1:
        raise field.error("a question has exactly one of choice, rating and score")
    kind = kinds[0]
    own_keys = {CHOICE: ("by", "scored", "shuffle"), RATING: ("by", "labels"), SCORE: ()}[kind]
    fields = field.fields(required=(kind, "text"), optional=("timeout", *own_keys))
    return Question(
        name,
        kind,
        read_text(fields["text"]),
        by=OPERATOR if kind == SCORE else _choice(fields, "by", (PARTICIPANT, OPERATOR)),
        options=_scale(fields) if kind == RATING else _options(fields[kind]),
        scored=kind != RATING and _flag(fields, "scored", True),
        shuffle=_flag(fields, "shuffle"),
        timeout=fields["timeout"].number(0.1, MAX_SECONDS) if "timeout" in fields else 0.0,
    )


def _options(field: Field) -> tuple[tuple[str, str], ...]:
    if field.is_mapping:
        options = [(name, read_text(label, 200)) for name, label in unique_entries(field, MAX_OPTIONS).items()]
    else:
        names = unique_names((element.text(), element) for element in listed(field, MAX_OPTIONS))
        options = [(name, name.replace("_", " ")) for name in names]
    if len(options) < 2:
        raise field.error("needs at least two options, as in [happiness, sadness]")
    return tuple(options)


def _scale(fields: Mapping[str, Field]) -> tuple[tuple[str, str], ...]:
    field = fields[RATING]
    ends = [element.integer(-100, 100) for element in field.elements()] if field.is_list else []
    if len(ends) != 2 or not 0 < ends[1] - ends[0] < MAX_OPTIONS:
        raise field.error(f"write it as [lowest, highest], with 2 to {MAX_OPTIONS} steps")
    labels = fields["labels"].numbered_entries(*ends) if "labels" in fields else {}
    if not all(step.is_integer() for step in labels):
        raise fields["labels"].error("only whole steps can have labels")
    steps = range(ends[0], ends[1] + 1)
    return tuple((str(step), read_text(labels[step], 200) if step in labels else "") for step in steps)


def _timing(field: Field | None, timing: Timing) -> Timing:
    keys = ("gap", "attack", "hold", "release", "ask_from", "longest_frame_gap")
    fields = field.fields(optional=keys) if field else {}
    if "gap" in fields:
        ends = [element.number(0, MAX_SECONDS) for element in listed(fields["gap"], 2)]
        timing = replace(timing, gap=(min(ends), max(ends)))
    if "hold" in fields:
        is_open = fields["hold"].text().strip().casefold() == "response"
        timing = replace(timing, hold=None if is_open else fields["hold"].number(0, MAX_SECONDS))
    if "ask_from" in fields:
        timing = replace(timing, ask_from=fields["ask_from"].choice(("onset", "apex", "offset")))
    seconds: dict = {key: fields[key].number(0, 60) for key in ("attack", "release") if key in fields}
    if "longest_frame_gap" in fields:
        seconds["longest_frame_gap"] = fields["longest_frame_gap"].number(0.02, 60)
    return replace(timing, **seconds)


@dataclass(frozen=True)
class _PhaseReader:
    stimuli: StimulusReader
    questions: Mapping[str, Question]
    groups: Mapping[str, str]
    timing: Timing

    def read(self, name: str, field: Field) -> Phase:
        is_free = any(main_name(key) == "free_play" for key in field.entries())
        own_key, optional = ("free_play", ()) if is_free else ("stimuli", _KEYS_OF_TRIALS)
        fields = field.fields(required=("presenters", own_key), optional=(*_KEYS_OF_ANY_PHASE, *optional))
        presenters = [element.choice(PRESENTERS) for element in listed(fields["presenters"], len(PRESENTERS))]
        groups = listed(fields["groups"], MAX_GROUPS) if "groups" in fields else []
        phase = Phase(
            name,
            _distinct(presenters, fields["presenters"]),
            (FREE_PLAY,),
            presenter_order=_choice(fields, "presenter_order", _ORDERS if is_free else (*_ORDERS, "mixed")),
            practice=_flag(fields, "practice"),
            groups=tuple(_look_up(element, self.groups, "group") for element in groups),
            instructions=read_text(fields["instructions"]) if "instructions" in fields else "",
            note=read_text(fields["note"]) if "note" in fields else "",
        )
        if not is_free:
            return self._with_trials(phase, fields, field)
        if PERSON in presenters:
            raise fields["presenters"].error("free play drives the robot or an avatar, not a person")
        hold = fields["free_play"].number(0.1, MAX_SECONDS)
        return replace(phase, free_play=True, timing=replace(self.timing, hold=hold))

    def _with_trials(self, phase: Phase, fields: Mapping[str, Field], field: Field) -> Phase:
        stimuli = [self.stimuli.named(element) for element in listed(fields["stimuli"], MAX_STIMULI)]
        asked = listed(fields["ask"], 20) if "ask" in fields else []
        questions = [_look_up(element, self.questions, "question") for element in asked]
        levels = [e.number(0.05, 1) for e in listed(fields["intensities"], 20)] if "intensities" in fields else [1.0]
        phase = replace(
            phase,
            stimuli=tuple(stimuli),
            questions=_distinct(questions, fields.get("ask", field)),
            timing=_timing(fields.get("timing"), self.timing),
            intensities=_distinct(levels, fields.get("intensities", field)),
            repeats=fields["repeats"].integer(1, MAX_TRIALS) if "repeats" in fields else 1,
            order=_choice(fields, "order", _ORDERS),
            pace=_choice(fields, "pace", ("operator", "timed")),
            feedback=_flag(fields, "feedback"),
        )
        for question, element in zip(questions, asked, strict=True):
            for stimulus in stimuli:
                if question.scored and question.right_option(stimulus) is None:
                    raise element.error(
                        f"{quoted(question.name)} has no option {quoted(stimulus.answer)}, so nobody could be right "
                        f"about {quoted(stimulus.name)}; add the option, give the stimulus an 'answer', "
                        "or give the question 'scored: false'"
                    )
        if phase.timing.hold is None and (not questions or phase.timing.ask_from == "offset"):
            raise field.error("nothing would end its stimuli; give 'timing' a 'hold' in seconds")
        if phase.feedback and not phase.practice:
            raise fields["feedback"].error("tells the participant the right answer, so only practice can have it")
        if phase.presenter_order == "mixed" and phase.order == "fixed":
            raise fields["presenter_order"].error("mixed presenters need 'order: shuffled' or 'counterbalanced'")
        return phase


def _look_up(field: Field, known: Mapping[str, T], what: str) -> T:
    found = next((value for name, value in known.items() if main_name(name) == main_name(field.text())), None)
    if found is None:
        raise field.error(f"unknown {what} {quoted(field.text())}; {suggestion(field.text(), known)}")
    return found


def _distinct(values: list[T], field: Field) -> tuple[T, ...]:
    if len(set(values)) < len(values):
        raise field.error("has an entry twice")
    return tuple(values)


def _choice(fields: Mapping[str, Field], key: str, options: tuple[str, ...]) -> str:
    """The first option is the default."""
    return fields[key].choice(options) if key in fields else options[0]


def _flag(fields: Mapping[str, Field], key: str, default: bool = False) -> bool:
    return fields[key].flag() if key in fields else default
