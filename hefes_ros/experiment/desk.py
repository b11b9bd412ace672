"""Between a session and its two pages: acts on their messages, and says what to send them."""

from collections.abc import Callable, Mapping
from typing import Any

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.experiment import views
from hefes_ros.experiment.delivery import Moment
from hefes_ros.experiment.page import SILENCE_S, Page, number_in
from hefes_ros.experiment.protocol import OPERATOR, PARTICIPANT
from hefes_ros.experiment.session import Session
from hefes_ros.facs.channels import Floats

Message = Mapping[str, Any]

ESTOP = "the emergency stop is on"


class Desk:
    def __init__(self, session: Session, send: Callable[[str, Message], object]) -> None:
        self._session, self._send = session, send
        self._told: dict[str, object] = {}

    def opened(self, role: str, now: float) -> None:
        self.closed(role, now)
        self._session.pages[role].is_open = True

    def closed(self, role: str, now: float) -> None:
        self._session.pages[role] = Page(role)
        self._told.clear()
        self._session.check(now)

    def hear(self, role: str, message: Message, now: float) -> None:
        """`now` is when the message arrived."""
        kind = message.get("type")
        try:
            if not self._hear_any(self._session.pages[role], kind, message, now):
                if role != OPERATOR:
                    return
                self._hear_operator(kind, message, now)
        except HefesError as error:
            if role == OPERATOR:
                self._send(role, {"type": "refusal", "text": str(error)})

    def step(self, now: float) -> Floats:
        """Returns the robot's pose."""
        session = self._session
        robot, avatar = session.step(now)
        if avatar:
            self._send(PARTICIPANT, avatar)
        if self._is_new("study", (session.revision, session.participant)):
            self._send(OPERATOR, views.study_view(session))
        for role, view_of in ((PARTICIPANT, views.participant_view), (OPERATOR, views.operator_view)):
            if self._is_new(role, view := view_of(session, now)):
                self._send(role, view)
        return robot

    def clock_stepped(self, now: float) -> None:
        self._session.pause("the system clock was set", now)
        self._session.forget_times()

    def _is_new(self, key: str, value: object) -> bool:
        is_new, self._told[key] = self._told.get(key) != value, value
        return is_new

    def _hear_any(self, page: Page, kind: object, message: Message, now: float) -> bool:
        session, attempt, cue = self._session, self._session.attempt, message.get("cue")
        if kind == "pong":
            page.take_pong(number_in(message, "sent"), number_in(message, "at"), now)
            session.check(now)
        elif kind == "status":
            page.is_visible = message.get("visible") is True
            page.head_problem = "".join(filter(str.isprintable, str(message.get("head", ""))[:300]))
            session.check(now)
        elif kind == "drawn" and page.role == PARTICIPANT:
            session.take_drawn_frame(number_in(message, "serial"), _moment(page, message, now))
        elif kind == "shown":
            if attempt:
                attempt.shown(cue, _moment(page, message, now))
        elif kind == "answer":
            if attempt:
                attempt.answer(page.role, cue, number_in(message, "place"), _moment(page, message, now))
        else:
            return False
        return True

    def _hear_operator(self, kind: object, message: Message, now: float) -> None:
        session, attempt = self._session, self._session.attempt
        is_about_this_trial = session.trial is not None and message.get("trial") == session.trial.number
        if kind == "choose":
            session.choose(message.get("code"))
        elif kind == "pause":
            session.pause("the operator paused it", now)
        elif kind == "estop":
            session.pause(ESTOP, now)
        elif kind == "void":
            session.void_last(now)
        elif kind in ("go", "skip"):
            if is_about_this_trial:  # or a double click would skip two
                (session.go if kind == "go" else session.skip)(now)
        elif kind not in ("mark", "no_answer", "pad", "end_play", "estop_reset"):
            raise HefesError(f"unknown message {quoted(str(kind))}")
        elif attempt and kind == "mark":
            attempt.mark(message.get("cue"), _moment(session.pages[OPERATOR], message, now))
        elif attempt and kind == "no_answer":
            attempt.give_up(message.get("cue"))
        elif attempt and kind == "pad":
            valence, arousal = (min(max(number_in(message, key), -1.0), 1.0) for key in ("valence", "arousal"))
            attempt.steer(valence, arousal, now)
        elif attempt and kind == "end_play" and attempt.trial.phase.free_play and attempt.is_holding:
            attempt.release(now)


def _moment(page: Page, message: Message, now: float) -> Moment:
    """A page that is further behind has gone silent, which spoils the trial."""
    if abs((moment := page.moment(number_in(message, "at"))).time - now) > SILENCE_S:
        raise HefesError(f"the message's time is {moment.time - now:+.0f} s from now")
    return moment
