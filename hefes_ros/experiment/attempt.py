"""One attempt at a trial, from the request of its stimulus until the face is at rest again."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from hefes_ros.experiment.delivery import Delivery, Display, Moment
from hefes_ros.experiment.page import Page
from hefes_ros.experiment.performer import Performer
from hefes_ros.experiment.protocol import RATING, Question
from hefes_ros.experiment.schedule import Trial
from hefes_ros.experiment.table import to_csv
from hefes_ros.facs.channels import Floats

DISPLAY_PATIENCE_S = 8.0


class Kind(IntEnum):
    """As in StimulusEvent.msg."""

    REQUESTED = 0
    ONSET = 1
    APEX = 2
    OFFSET = 3
    RESPONSE = 4
    ENDED = 5


class Spoiled(Exception):
    """Its text is the reason."""


@dataclass
class Cue:
    """Something that a page shows. A page quotes its id, so that a late click cannot answer the next one."""

    id: str = field(default_factory=lambda: secrets.token_hex(6))
    shown: Moment | None = None


class Attempt:
    def __init__(
        self, trial: Trial, performer: Performer, display: Display | None, tell: Callable[..., None], now: float
    ) -> None:
        """A person has no `display`. `tell(kind, moment, detail)` hears of each event."""
        self.trial, self._timing, self._performer, self._tell = trial, trial.phase.timing, performer, tell
        self.requested = self._stepped_at = now
        self.delivery: Delivery | None = None
        self.prompt = Cue()
        self.moments: dict[Kind, Moment] = {}
        self.question: Question | None = None
        self.cue = Cue()
        self.released_at: float | None = None
        self.completed_at: float | None = None
        self._answers: dict[str, dict[str, Any]] = {}
        self._pad: list[tuple[float, float, float]] = []
        self._rise_s = self._longest_stall = 0.0
        self._is_course = False
        if display:
            target, self._rise_s = performer.present(trial, now)
            self.delivery, self._is_course = Delivery(display, now, target), target is None
        self._note(Kind.REQUESTED, Moment(now))

    @property
    def is_rising(self) -> bool:
        return Kind.APEX not in self.moments

    @property
    def is_holding(self) -> bool:
        return not self.is_rising and self.released_at is None

    def seconds_left(self, now: float) -> float:
        return max((self._timing.hold or 0.0) - (now - self.moments.get(Kind.APEX, Moment(now)).time), 0.0)

    def shown(self, cue: object, moment: Moment) -> None:
        if cue == self.cue.id and self.cue.shown is None:
            self.cue.shown = moment
        elif cue == self.prompt.id and not self.delivery:
            self._note(Kind.ONSET, moment)

    def mark(self, cue: object, moment: Moment) -> None:
        """The operator's word that the person shows the stimulus fully."""
        if cue == self.prompt.id and not self.delivery and Kind.ONSET in self.moments:
            self._note(Kind.APEX, moment)

    def steer(self, valence: float, arousal: float, now: float) -> None:
        if self.trial.phase.free_play and self.is_holding:
            self._pad.append((now, valence, arousal))
            self._performer.steer(valence, arousal, self._timing.release, now)

    def answer(self, role: str, cue: object, place: float, moment: Moment) -> None:
        """`place` counts the options as they were shown."""
        question, shown = self.question, self.cue.shown
        if question and shown and cue == self.cue.id and role == question.by and place in range(len(question.options)):
            if question.timeout and moment.time - shown.time > question.timeout:
                self._take_answer(None, "timeout", None)
            else:
                self._take_answer(self.trial.options(question)[int(place)][0], "answered", moment)

    def give_up(self, cue: object) -> None:
        if self.question and cue == self.cue.id:
            self._take_answer(None, "no_answer", None)

    def release(self, now: float) -> None:
        if self.released_at is None:
            self.released_at = now
            self._performer.release(now)

    def step(self, pose: Floats, pages: Mapping[str, Page], now: float) -> None:
        """Raises Spoiled when the display has failed the stimulus."""
        if self.delivery and self.is_rising:
            self._follow_rise(self.delivery, now)
        self._ask(pages, now)
        is_answered = len(self._answers) == len(self.trial.phase.questions)
        if self.is_holding:
            may_move = self._performer.is_blinking or self.trial.phase.free_play
            if self.delivery and not may_move and self.delivery.has_sagged():
                raise Spoiled(f"the {self.trial.presenter} did not hold the stimulus")
            is_over = is_answered if self._timing.hold is None else not self.seconds_left(now)
            if is_over or self._is_course:
                self.release(now)
        if self.released_at is not None and now >= self.released_at + self._timing.release and not self._is_at_rest():
            assert self.delivery
            if offset := self.delivery.offset(pose, self.released_at):
                self._note(Kind.OFFSET, offset)
            elif now > self.released_at + self._timing.release + DISPLAY_PATIENCE_S:
                raise Spoiled(f"the {self.trial.presenter} did not return to rest")
        if is_answered and self.completed_at is None and self._has_ended(now):
            self.completed_at = now
        self._performer.is_quiet = not (self.is_holding or self._has_ended(now))

    def outcome(self) -> dict[str, Any]:
        found: dict[str, Any] = {"timed_by": self.delivery.display.name if self.delivery else "prompt_and_mark"}
        for kind, moment in self.moments.items():
            found[f"{kind.name.lower()}_time"] = moment.time
            if kind in (Kind.ONSET, Kind.APEX):
                found[f"{kind.name.lower()}_uncertainty"] = moment.uncertainty
        if self.delivery:
            found["longest_frame_gap"] = self._longest_gap(self.delivery)
        questions = self.trial.phase.questions
        return found | {"answers": [self._facts(each) | self._answers.get(each.name, {}) for each in questions]}

    def tables(self) -> dict[str, str]:
        pad = {"-pad": to_csv([("time", "valence", "arousal"), *self._pad])} if self.trial.phase.free_play else {}
        return {"": self.delivery.table(), **pad} if self.delivery else {}

    def _is_at_rest(self) -> bool:
        return self.delivery is None or Kind.OFFSET in self.moments

    def _has_ended(self, now: float) -> bool:
        return self.released_at is not None and now >= self.released_at + self._timing.release and self._is_at_rest()

    def _longest_gap(self, delivery: Delivery) -> float:
        """A robot repeats its last frame while this process stalls, so those stalls count too."""
        return max(delivery.longest_gap, self._longest_stall)

    def _follow_rise(self, delivery: Delivery, now: float) -> None:
        self._longest_stall, self._stepped_at = max(self._longest_stall, now - self._stepped_at), now
        due = self.requested + self._rise_s
        if self._is_course:
            delivery.end_course(due)
        if delivery.onset:
            self._note(Kind.ONSET, delivery.onset)
        if (gap := self._longest_gap(delivery)) > self._timing.longest_frame_gap and not self.trial.phase.free_play:
            limit = self._timing.longest_frame_gap
            raise Spoiled(f"the {self.trial.presenter} stalled for {gap:.2f} s; longest_frame_gap is {limit:g} s")
        if delivery.apex:
            self._note(Kind.APEX, delivery.apex)
        elif now > due + DISPLAY_PATIENCE_S:
            raise Spoiled(f"the {self.trial.presenter} did not reach the stimulus")

    def _ask(self, pages: Mapping[str, Page], now: float) -> None:
        # An answer that was given in time may be on its way until the page has answered a later ping.
        question, shown = self.question, self.cue.shown
        if question and shown and 0 < question.timeout < pages[question.by].answered_ping_of - shown.time:
            self._take_answer(None, "timeout", None)
        ask_from = self._timing.ask_from
        may_ask = self._has_ended(now) if ask_from == "offset" else Kind[ask_from.upper()] in self.moments
        if self.question is None and may_ask and len(self._answers) < len(self.trial.phase.questions):
            self.question, self.cue = self.trial.phase.questions[len(self._answers)], Cue()

    def _take_answer(self, response: str | None, outcome: str, moment: Moment | None) -> None:
        question = self.question
        assert question
        answer: dict[str, Any] = {"outcome": outcome, "asked_time": self.cue.shown and self.cue.shown.time}
        if question.scored:
            answer["correct"] = response == question.right_option(self.trial.stimulus)
        if moment and response is not None:
            answer |= {
                "response": int(response) if question.kind == RATING else response,
                "response_time": moment.time,
                "response_uncertainty": moment.uncertainty,
                "reaction_time": moment.time - self.moments[Kind.ONSET].time,
            }
            self._tell(Kind.RESPONSE, moment, question.name)
        self._answers[question.name], self.question = answer, None

    def _facts(self, question: Question) -> dict[str, Any]:
        return {
            "question": question.name,
            "kind": question.kind,
            "by": question.by,
            "options": "|".join(value for value, _ in self.trial.options(question)),
            "expected": question.right_option(self.trial.stimulus),
            "outcome": "not_reached",
        }

    def _note(self, kind: Kind, moment: Moment) -> None:
        if kind not in self.moments:
            self.moments[kind] = moment
            self._tell(kind, moment, "")
