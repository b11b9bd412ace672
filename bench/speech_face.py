"""Speech through the real arbiter and the real servo limits, over an emotion."""

from collections.abc import Iterable, Sequence

import numpy as np

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import EventKind, Priority, Request
from hefes_ros.base.files import builtin_file
from hefes_ros.behavior.speech.articulation import articulate
from hefes_ros.behavior.speech.cues import Cues
from hefes_ros.behavior.speech.requests import speech_requests
from hefes_ros.behavior.speech.style import Style
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.visemes import CLOSED
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.motion import Motion
from hefes_ros.synthesis.yaml_format import read_collection

_EXPRESSIONS = {each.name: each for each in read_collection(builtin_file("expressions.yaml"))}
START_S = 1.0037  # off the frames' grid
PARTING = ("AU10", "AU16", "AU19", "AU22", "AU25", "AU26", "AU27")
_NEAR_REST = 0.05  # of a servo's travel from rest to a wide "ah"


def arbiter_showing(emotion: str) -> Arbiter:
    arbiter = Arbiter(_EXPRESSIONS)
    arbiter.submit(Request("mood", emotion, priority=Priority.MOOD, attack=0.0), 0.0)
    return arbiter


def shown(requests: Iterable[Request], emotion: str, until: float, rate: float = 50) -> tuple[np.ndarray, np.ndarray]:
    """The times of the frames, and their poses."""
    arbiter = arbiter_showing(emotion)
    for request in requests:
        verdict = arbiter.submit(request, 0.0)
        assert verdict.kind == EventKind.ACCEPTED, verdict.detail
    times = np.arange(0.0, until, 1 / rate)
    return times, np.array([arbiter.frame(time) for time in times])


def spoken_over(cues: Cues, emotion: str, style: Style, rate: float = 50) -> tuple[np.ndarray, np.ndarray]:
    """The same, with times from the start of the sound."""
    lips = articulate(cues)
    requests = speech_requests(lips, START_S, lead_s=style.lead_s, intensity=style.intensity)
    times, poses = shown(requests, emotion, START_S + cues.end + 1.0, rate)
    return times - START_S, poses


def lips_meet(poses: np.ndarray) -> np.ndarray:
    return poses[:, STANDARD.layout(PARTING).claimed].max(axis=1) < 0.01


def servos_meet(poses: np.ndarray, calibration: Calibration, rate: float = 50) -> np.ndarray:
    """Whether every servo that parts the lips is at rest or tighter, as near as its speed and acceleration let it."""
    rest = calibration.mapping.neutral
    parted = np.array(list(calibration.positions(STANDARD.pose({"AU25": 1, "AU26": 0.6, "AU10": 0.3})).values())) - rest
    state = np.array([rest, 0 * rest, rest], dtype=float)
    motion = Motion(calibration.servos, state)
    motion.set_free(np.ones(len(rest), dtype=bool))
    meet = []
    for pose in poses:
        meet.append(np.all((motion.positions - rest) * parted <= _NEAR_REST * parted**2))
        motion.advance(np.array(list(calibration.positions(pose).values())), 1 / rate)
    return np.array(meet)


def closures(cues: Cues, times: np.ndarray, is_shut: np.ndarray) -> Sequence[bool]:
    """For each p, b and m: whether the lips are shut in a frame while it sounds."""
    spans = [(start, stop) for viseme, start, stop in cues.spans() if viseme == CLOSED]
    return [bool(is_shut[(times >= start) & (times <= stop)].any()) for start, stop in spans]
