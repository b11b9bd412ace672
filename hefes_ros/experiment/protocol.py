"""What a study is made of."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from hefes_ros.facs.expression import main_name

ROBOT, AVATAR, MATCHED_AVATAR, PERSON = PRESENTERS = ("robot", "avatar", "matched_avatar", "person")
AVATARS = (AVATAR, MATCHED_AVATAR)
OPERATOR, PARTICIPANT = "operator", "participant"
CHOICE, RATING, SCORE = "choice", "rating", "score"


@dataclass(frozen=True)
class Stimulus:
    name: str
    answer: str = ""  # the right option of a scored choice
    prompt: str = ""  # what a person is asked to do
    pose: Mapping[str, float] | None = None
    timeline: str = ""  # a digest of its motion; `Protocol.timelines` has the motion itself


FREE_PLAY = Stimulus("free_play")


@dataclass(frozen=True)
class Question:
    name: str
    kind: str
    text: str
    by: str
    options: tuple[tuple[str, str], ...]  # what is recorded, and what is shown
    scored: bool = False
    shuffle: bool = False
    timeout: float = 0.0  # 0: none

    def right_option(self, stimulus: Stimulus) -> str | None:
        if not self.scored:
            return None
        if self.kind == SCORE:
            return self.options[0][0]
        return next((value for value, _ in self.options if main_name(value) == main_name(stimulus.answer)), None)


@dataclass(frozen=True)
class Timing:
    gap: tuple[float, float] = (1.0, 1.0)  # at rest before the stimulus: the least and the most
    attack: float = 0.5
    hold: float | None = None  # None: until the last answer
    release: float = 0.5
    ask_from: str = "apex"
    longest_frame_gap: float = 0.3


@dataclass(frozen=True)
class Phase:
    name: str
    presenters: tuple[str, ...]
    stimuli: tuple[Stimulus, ...]
    questions: tuple[Question, ...] = ()
    timing: Timing = Timing()
    intensities: tuple[float, ...] = (1.0,)
    repeats: int = 1
    order: str = "fixed"
    presenter_order: str = "fixed"
    pace: str = "operator"
    practice: bool = False
    feedback: bool = False
    free_play: bool = False
    groups: tuple[str, ...] = ()  # empty: all
    instructions: str = ""
    note: str = ""

    @property
    def trial_count(self) -> int:
        return len(self.presenters) * len(self.stimuli) * len(self.intensities) * self.repeats

    def is_for(self, group: str) -> bool:
        return not self.groups or group in self.groups


@dataclass(frozen=True)
class Participant:
    code: str
    group: str
    place: int  # in the group's list, from 0; it decides the counterbalancing


@dataclass(frozen=True)
class Design:
    """All that must stay the same for as long as a study runs."""

    seed: int
    phases: tuple[Phase, ...]
    admit: tuple[str, ...] = ()
    simulated: bool = False
    words: tuple[tuple[str, str], ...] = ()

    def uses(self, *presenters: str) -> bool:
        return any(presenter in phase.presenters for phase in self.phases for presenter in presenters)

    def fingerprints(self) -> dict[str, str]:
        """One for each part, so that a change can be named."""
        parts = {key: value for key, value in asdict(self).items() if key != "phases"}
        parts["the list of phases"] = [phase.name for phase in self.phases]
        for phase in self.phases:
            parts |= {f"phase {phase.name}, {key}": value for key, value in asdict(phase).items()}
        return {key: digest(value) for key, value in parts.items()}


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
