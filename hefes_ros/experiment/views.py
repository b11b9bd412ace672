"""What each page is told. The participant's is told only what it shows: no names of stimuli, and no right answers."""

import math
from functools import cache
from typing import Any

from hefes_ros.experiment.attempt import Attempt
from hefes_ros.experiment.protocol import AVATARS, OPERATOR, PARTICIPANT, PERSON, RATING
from hefes_ros.experiment.protocol_file import WORDS
from hefes_ros.experiment.schedule import trial_count
from hefes_ros.experiment.session import Session, State
from hefes_ros.experiment.table import VALID

_HISTORY = 50

View = dict[str, Any]


def participant_view(session: Session, now: float) -> View:
    words, trial, text = WORDS | dict(session.protocol.design.words), session.trial, ""
    if session.state is State.IDLE:
        text = words["waiting"]
    elif session.state is State.FINISHED:
        text = words["finished"]
    elif session.state is State.WAITING and session.notice:
        text = words["paused"]
    elif session.state is State.WAITING and trial and session.begins_block:
        text = trial.phase.instructions
    return {
        "type": "view",
        "text": "" if now < session.feedback_until else text,
        "feedback": _feedback(session) if now < session.feedback_until else [],
        "avatar": session.presenter in AVATARS,
        "uses_avatar": session.protocol.design.uses(*AVATARS),
        "question": _question(session.attempt, PARTICIPANT),
    }


def operator_view(session: Session, now: float) -> View:
    trial, attempt = session.trial, session.attempt
    page = session.pages[PARTICIPANT]
    view = {
        "type": "view",
        "state": session.state.value,
        "notice": session.notice,
        "problems": session.problems(now),
        "stopped": session.is_stopped,
        "page": page.problem(now),
        "clock_ms": None if page.clock_error is None else math.ceil(page.clock_error * 1000),
        "can_void": session.can_void,
        "question": _question(attempt, OPERATOR),
        "waits_for": _question(attempt, PARTICIPANT),
    }
    if trial is None:
        return view
    stage = "" if not attempt else "rising" if attempt.is_rising else "holding" if attempt.is_holding else "released"
    return view | {
        "stage": stage,
        "prompt": attempt.prompt.id if attempt and trial.presenter == PERSON else None,
        "seconds_left": math.ceil(attempt.seconds_left(now)) if attempt and trial.phase.free_play else None,
        "trial": {
            "number": trial.number,
            "phase": trial.phase.name,
            "practice": trial.phase.practice,
            "free_play": trial.phase.free_play,
            "presenter": trial.presenter,
            "stimulus": trial.stimulus.name,
            "prompt": trial.stimulus.prompt,
            "intensity": trial.intensity,
            "note": trial.phase.note,
            "instructions": trial.phase.instructions if session.begins_block else "",
        },
    }


def study_view(session: Session) -> View:
    """The operator's lists, which change only with the participant or the results."""
    protocol, study = session.protocol, session.study
    code = session.participant.code if session.participant else ""
    done, total = study.done(code), cache(lambda group: trial_count(protocol.design, group))
    own = [attempt for attempt in study.attempts.values() if attempt["participant"] == code and "status" in attempt]
    blocks: dict[tuple[str, str], list[str]] = {}
    for trial in session.trials:
        presenter = "mixed" if trial.phase.presenter_order == "mixed" else trial.presenter
        status = study.attempts[done[trial.number]]["status"] if trial.number in done else ""
        blocks.setdefault((trial.phase.name, presenter), []).append("next" if trial is session.trial else status)
    return {
        "type": "study",
        "title": protocol.title,
        "folder": str(study.folder),
        "robot": study.robot,
        "simulated": protocol.design.simulated,
        "participant": code,
        "participants": [
            [each.code, each.group, len(study.done(each.code)), total(each.group)]
            for each in protocol.participants.values()
        ],
        "blocks": [[*key, statuses] for key, statuses in blocks.items()],
        "history": [_summary(attempt) for attempt in reversed(own[-_HISTORY:])],
        "anchors": [[anchor.name, *(anchor.affect or ())[:2]] for anchor in session.performer.space.anchors],
    }


def _question(attempt: Attempt | None, role: str) -> View | None:
    if attempt is None or (question := attempt.question) is None or question.by != role:
        return None
    options = attempt.trial.options(question)
    labels = [[value, label] if question.kind == RATING else [label, ""] for value, label in options]
    return {"cue": attempt.cue.id, "text": question.text, "options": labels}


def _feedback(session: Session) -> list[View]:
    attempt = session.study.attempts[session.last_serial]
    trial = session.trials[attempt["trial"] - 1]
    return [
        {"correct": answer["correct"], "label": dict(question.options)[answer["expected"]]}
        for question, answer in zip(trial.phase.questions, attempt["answers"], strict=True)
        if question.scored and question.by == PARTICIPANT
    ]


def _summary(attempt: View) -> View:
    answers = attempt.get("answers", []) if attempt["status"] == VALID else []
    return {
        **{key: attempt[key] for key in ("trial", "presenter", "stimulus", "status", "reason")},
        "answers": [[each["question"], each.get("response", "no answer"), each.get("correct")] for each in answers],
    }
