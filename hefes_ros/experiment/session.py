"""Takes one participant after another through their trials. Times are seconds of ROS time."""

import math
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.experiment.attempt import DISPLAY_PATIENCE_S, Attempt, Kind, Spoiled
from hefes_ros.experiment.delivery import DRAWN_FRAMES, Frame, Moment
from hefes_ros.experiment.displays import Displays
from hefes_ros.experiment.page import Page
from hefes_ros.experiment.performer import Performer
from hefes_ros.experiment.protocol import AVATARS, OPERATOR, PARTICIPANT, ROBOT, Participant
from hefes_ros.experiment.protocol_file import Protocol
from hefes_ros.experiment.schedule import Trial, schedule
from hefes_ros.experiment.study import Study
from hefes_ros.experiment.table import SKIPPED, SPOILED, VALID, VOIDED
from hefes_ros.facs.channels import Floats

_QUIET_BEFORE_S = 0.7
_FEEDBACK_S = 2.0
_ANIMATION_SILENCE_S = 3.0


class State(str, Enum):
    IDLE = "idle"  # nobody is chosen
    WAITING = "waiting"  # for the operator
    GAP = "gap"
    RUNNING = "running"
    FINISHED = "finished"


class Event(NamedTuple):
    kind: Kind
    moment: Moment
    attempt: dict[str, Any]  # as the study has it
    detail: str


class Session:
    def __init__(
        self, protocol: Protocol, study: Study, displays: Displays, publish: Callable[[Event], object]
    ) -> None:
        self.protocol, self.study, self._publish = protocol, study, publish
        self.performer, self.displays = Performer(protocol), displays
        self.pages = {role: Page(role) for role in (OPERATOR, PARTICIPANT)}
        self.faults: dict[str, str] = {}  # by cause; while there is one, no trial runs
        self.is_stopped = False  # the robot has confirmed an emergency stop
        self.face_held_at = -math.inf  # when animation last confirmed that the face is ours
        self.state = State.IDLE
        self.participant: Participant | None = None
        self.trials: list[Trial] = []
        self.trial: Trial | None = None  # the one that runs, or is next
        self.attempt: Attempt | None = None
        self.last_serial = 0  # of this participant's latest ended attempt
        self.notice = ""  # why it has paused
        self.feedback_until = 0.0
        self.revision = 0  # of the results
        self._serial = 0
        self._unsaved: tuple[dict[str, Any], dict[str, str]] | None = None
        self._gap_from = self._gap_until = 0.0
        self._settled_at, self._last_presenter = 0.0, ""  # of a stimulus that was cut short
        self._pose = self.displays.rest

    @property
    def presenter(self) -> str:
        return self.trial.presenter if self.trial else ""

    @property
    def begins_block(self) -> bool:
        """Whether the next trial has another phase or, unless they are mixed, another presenter than the one before."""
        if self.trial is None or self.trial.number == 1:
            return True
        before, phase = self.trials[self.trial.number - 2], self.trial.phase
        return before.phase is not phase or (before.presenter != self.presenter and phase.presenter_order != "mixed")

    def problems(self, now: float) -> list[str]:
        found = [*self.faults.values(), self.displays.robot_problem(now)]
        found += ["animation does not answer"] if now - self.face_held_at > _ANIMATION_SILENCE_S else []
        found += [page.problem(now) for page in self._pages_needed()]
        page = self.pages[PARTICIPANT]
        if self.presenter in AVATARS and page.is_open and page.head_problem:
            found.append(f"the participant's page has no avatar: {page.head_problem}")
        return list(filter(None, found))

    def set_fault(self, cause: str, text: str, now: float) -> None:
        """An empty text ends it. Even the briefest spoils the trial."""
        self.faults.pop(cause, None)
        if text:
            self.faults[cause] = text
            self.pause(text, now)

    def check(self, now: float) -> None:
        if self.state in (State.GAP, State.RUNNING) and (problems := self.problems(now)):
            self.pause(problems[0], now)

    def forget_times(self) -> None:
        """After the clock was set."""
        self.feedback_until = self._settled_at = self.face_held_at = 0.0
        self.displays.forget_frames()
        for page in self.pages.values():
            page.forget_clock()

    def choose(self, code: object) -> None:
        self._require_rest()
        if not isinstance(code, str) or code not in self.protocol.participants:
            raise HefesError(f"the protocol has no participant {quoted(str(code))}")
        self.participant = self.protocol.participants[code]
        self.trials = schedule(self.protocol.design, self.participant)
        own = [serial for serial, attempt in self.study.attempts.items() if attempt["participant"] == code]
        self.last_serial, self.notice, self.feedback_until = max(own, default=0), "", 0.0
        self._find_next()

    def go(self, now: float) -> None:
        if self._unsaved:
            self._save(now)
        elif self.state is State.WAITING:
            if problems := self.problems(now):
                raise HefesError(f"not yet: {problems[0]}")
            self.notice, self.feedback_until = "", 0.0
            self._begin_gap(now)

    def pause(self, reason: str, now: float, status: str = SPOILED) -> None:
        if self.state is State.RUNNING:
            self._end(status, reason, now)
        elif self.state is State.GAP:
            self.state, self.notice, self.performer.is_quiet = State.WAITING, f"Paused: {reason}.", False

    def skip(self, now: float) -> None:
        if self.trial and not self._unsaved:
            if self.state is not State.RUNNING:
                self._serial = self.study.begin(facts_of(self.trial))
            self._end(SKIPPED, "the operator skipped it", now)

    @property
    def can_void(self) -> bool:
        return self.study.attempts.get(self.last_serial, {}).get("status") in (VALID, SKIPPED)

    def void_last(self, now: float) -> None:
        self._require_rest()
        if self.can_void:
            try:
                self.study.void(self.last_serial, "the operator had it done again")
            finally:
                self.revision, self.feedback_until = self.revision + 1, 0.0
                self._find_next()
            self._publish(Event(Kind.ENDED, Moment(now), self.study.attempts[self.last_serial], VOIDED))

    def take_robot_frame(self, topic: str, names: Sequence[str], values: Sequence[float], time: float) -> None:
        self._deliver(topic, self.displays.take_robot_frame(topic, names, values, time))

    def take_drawn_frame(self, serial: float, moment: Moment) -> None:
        self._deliver(DRAWN_FRAMES, self.displays.take_drawn_frame(serial, moment))

    def step(self, now: float) -> tuple[Floats, dict[str, Any] | None]:
        """Returns the robot's pose, and a message with the avatar's if it needs one."""
        self.check(now)
        if self.state is State.RUNNING and self.trial and not self.attempt:
            self.attempt = Attempt(self.trial, self.performer, self.displays.of(self.trial), self._tell, now)
        pose = self.performer.pose(now)
        is_still, self._pose = np.array_equal(pose, self._pose), pose
        try:
            if self.state is State.GAP:
                self._step_gap(is_still, now)
            elif self.attempt:
                self._step_attempt(self.attempt, now)
        except (Spoiled, HefesError) as error:
            self.pause(str(error), now)
        # What is left of a stimulus that was cut short must not turn up on the next trial's display.
        presenter = self.presenter if now >= self._settled_at or self.presenter == self._last_presenter else ""
        avatar = self.displays.avatar_message(presenter, pose, even_if_same=self._needs_frames())
        return (pose if presenter == ROBOT else self.displays.rest), avatar

    def _needs_frames(self) -> bool:
        """Even a still avatar is drawn before a stimulus and while it rises, as proof that the page can."""
        if self.presenter not in AVATARS:
            return False
        if self.state is State.GAP and self.trial:
            display = self.displays.of(self.trial)
            return bool(display and (display.latest is None or display.latest.time < self._gap_from))
        return bool(self.attempt and self.attempt.is_rising)

    def _pages_needed(self) -> list[Page]:
        if self.trial is None:
            return []
        roles = {question.by for question in self.trial.phase.questions}
        roles.add(PARTICIPANT if self.presenter in AVATARS else OPERATOR)
        if self.trial.phase.free_play:
            roles.add(OPERATOR)
        return [page for role, page in self.pages.items() if role in roles]

    def _deliver(self, name: str, frame: Frame | None) -> None:
        if frame and self.attempt and self.attempt.delivery and self.attempt.delivery.display.name == name:
            self.attempt.delivery.add(frame)

    def _require_rest(self) -> None:
        if self.state in (State.GAP, State.RUNNING) or self._unsaved:
            raise HefesError("the last trial is not saved yet" if self._unsaved else "pause the trial first")

    def _find_next(self) -> None:
        done = self.study.done(self.participant.code) if self.participant else {}
        self.trial = next((trial for trial in self.trials if trial.number not in done), None)
        self.state = State.WAITING if self.trial else State.FINISHED

    def _begin_gap(self, now: float) -> None:
        assert self.trial
        self.state, self._gap_from = State.GAP, max(now, self.feedback_until, self._settled_at)
        self._gap_until = self._gap_from + self.trial.gap

    def _step_gap(self, is_still: bool, now: float) -> None:
        """A stimulus starts only from displays that are known to be at rest."""
        assert self.trial
        self.performer.is_quiet = now >= self._gap_until - _QUIET_BEFORE_S
        if now < self._gap_until:
            return
        display, restless = self.displays.of(self.trial), ""
        is_still = is_still and not (self.performer.is_blinking or self._needs_frames())
        if not self.displays.robot_shows(self._pose if self.presenter == ROBOT else self.displays.rest):
            restless = ROBOT
        elif display and not (is_still and display.shows(self._pose)):
            restless = self.presenter
        if restless and now > self._gap_until + DISPLAY_PATIENCE_S:
            raise Spoiled(f"the {restless} did not come to rest")
        if not restless:
            self._serial = self.study.begin(facts_of(self.trial))
            self.state = State.RUNNING  # the next step starts it, on a time that is read after the disk's work

    def _step_attempt(self, attempt: Attempt, now: float) -> None:
        if self.presenter != ROBOT and not self.displays.robot_shows(self.displays.rest):
            raise Spoiled("the robot moved while it was not in use")
        attempt.step(self._pose, self.pages, now)
        # Only a page or node that is heard from afterwards has been there throughout.
        completed_at = math.inf if attempt.completed_at is None else attempt.completed_at
        heard_at = min(self.face_held_at, *(page.answered_ping_of for page in self._pages_needed()))
        if heard_at >= completed_at and self.displays.robot_has_reported_since(completed_at):
            self._end(VALID, "", now)

    def _tell(self, kind: Kind, moment: Moment, detail: str) -> None:
        self._publish(Event(kind, moment, self.study.attempts[self._serial], detail))

    def _end(self, status: str, reason: str, now: float) -> None:
        assert self.trial
        attempt, self.attempt, self.performer.is_quiet = self.attempt, None, False
        outcome = {"status": status, "reason": reason} | (attempt.outcome() if attempt else {})
        if attempt and status != VALID:
            attempt.release(now)
            self._settled_at, self._last_presenter = now + self.trial.phase.timing.release, self.presenter
        self._unsaved, self.state = (outcome, attempt.tables() if attempt else {}), State.WAITING
        self._save(now)

    def _save(self, now: float) -> None:
        assert self._unsaved and self.trial
        ended, outcome = self.trial, self._unsaved[0]
        try:
            self.study.end(self._serial, *self._unsaved)
        except HefesError as error:
            self.notice = f"The last trial is not saved: {error}. Mend that, and continue."
            return
        self._unsaved, self.last_serial, self.revision = None, self._serial, self.revision + 1
        self._tell(Kind.ENDED, Moment(now), outcome["status"])
        self._find_next()
        is_valid = outcome["status"] == VALID
        self.notice = f"Trial {ended.number} is spoiled: {outcome['reason']}." if outcome["status"] == SPOILED else ""
        self.feedback_until = now + _FEEDBACK_S if is_valid and ended.phase.feedback else 0.0
        if is_valid and self.trial and self.trial.phase.pace == "timed" and not self.begins_block:
            self._begin_gap(now)


def facts_of(trial: Trial) -> dict[str, Any]:
    return {
        "participant": trial.participant.code,
        "group": trial.participant.group,
        "place": trial.participant.place,
        "phase": trial.phase.name,
        "practice": trial.phase.practice,
        "trial": trial.number,
        "repeat": trial.repeat,
        "presenter": trial.presenter,
        "stimulus": trial.stimulus.name,
        "intensity": trial.intensity,
    }
