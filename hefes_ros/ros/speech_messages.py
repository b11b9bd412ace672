"""Speech messages to plain objects and back."""

from array import array

import numpy as np

from hefes_ros import action, msg
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.cues import Cues, timed
from hefes_ros.behavior.speech.sound import Sound, mixed_down
from hefes_ros.behavior.speech.speaker import Script

MAX_SAMPLES = 60_000_000  # 20 minutes of mono at 48 kHz


def cues_from_message(message: msg.Visemes) -> Cues | None:
    if not (message.symbols or len(message.times)):
        return None
    return timed(message.alphabet, message.symbols, message.times, message.end or None, "symbols[{}]".format)


def sound_from_message(message: msg.Audio) -> Sound | None:
    if not len(message.samples):
        return None
    _check_size(len(message.samples))
    return mixed_down(np.asarray(message.samples, dtype=np.int16), message.sample_rate, message.channels)


def script_from_goal(goal: action.Say.Goal, default_voice: str, default_speed: float) -> Script:
    sound, cues = sound_from_message(goal.audio), cues_from_message(goal.cues)
    return Script(goal.text, goal.voice or default_voice, goal.speed or default_speed, sound, cues)


def cues_to_message(cues: Cues) -> msg.Visemes:
    return msg.Visemes(alphabet="oculus", symbols=list(cues.visemes), times=array("d", cues.times), end=cues.end)


def sound_to_message(sound: Sound) -> msg.Audio:
    _check_size(len(sound.samples))
    return msg.Audio(sample_rate=int(sound.rate), samples=array("h", sound.samples.tobytes()))


def _check_size(samples: int) -> None:
    if samples > MAX_SAMPLES:
        raise HefesError(f"the audio passes the limit of {MAX_SAMPLES:,} samples in one message")
