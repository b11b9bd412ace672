"""A mood, a look at somebody, speech and everything idle at once, under default settings."""

import shutil

import numpy as np
import pytest
from support.simulation import simulate, stretches

from hefes_ros.animation.request import Priority, Request
from hefes_ros.behavior.body import Body
from hefes_ros.behavior.gestures import gesture_request
from hefes_ros.behavior.idle import IdleBehavior, IdleSettings
from hefes_ros.behavior.look_at import LookAt
from hefes_ros.behavior.manner import BehavioralSpace
from hefes_ros.behavior.speech.articulation import articulate
from hefes_ros.behavior.speech.requests import speech_requests
from hefes_ros.behavior.speech.voice import synthesise
from hefes_ros.synthesis.library import Library

SPEECH_AT, PERSON = 4.0, (1.0, 0.4, 0.0)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_each_source_keeps_its_part_of_the_face_and_nothing_jumps():
    spoken = synthesise("My name may be a problem, but maybe we can put up with it. Please be patient with me. " * 3)
    idle, look, settings = IdleBehavior(BehavioralSpace(), Body(), seed=5), LookAt(Body()), IdleSettings()
    script = {
        0.0: [
            Request("mood", "happiness", priority=Priority.MOOD),
            *speech_requests(articulate(spoken.cues), SPEECH_AT),
        ],
        8.0: [gesture_request("nod")],
    }

    def source(now, arbiter):
        standing = arbiter.survey(now)
        idle.observe(standing.affect, [motion.source for motion in standing.live])
        looking = look.look(PERSON, now, settings, idle.manner.head_speed) if 2 <= now < 20 else []
        return script.get(now, []) + looking + idle.plan(now, now + 0.5, settings)

    times, face = simulate(source, 30, rate=200, calls_per_second=10)
    talking, happiness = (times > SPEECH_AT) & (times < SPEECH_AT + spoken.sound.duration), Library().get("happy")
    assert face["AU12L"][talking].min() >= happiness.action_units["AU12L"] - 1e-9  # the smile stays
    assert np.ptp(face["AU26"][talking]) > 0.2
    closures = [time for (symbol, time) in spoken.phonemes if symbol in ("p", "b", "m")]
    assert all(face["AU26"][np.abs(times - SPEECH_AT - time - 0.02) < 0.07].min() < 0.02 for time in closures)
    assert len(stretches((face["AU43L"] == 1) & talking)) >= 3
    watching = (times > 2.25) & (times < 20)
    assert np.abs(face["head_yaw"] + face["eye_yaw"] - np.arctan2(0.4, 1))[watching].max() < np.radians(2)
    assert np.abs(face["head_pitch"] + face["eye_pitch"])[watching].max() < np.radians(2)  # also through the nod
    for name in ("head_yaw", "head_pitch", "head_roll"):
        assert np.abs(np.diff(face[name])).max() / times[1] < 2.0
    assert max(np.abs(np.diff(values)).max() for values in face.values()) < 0.3
