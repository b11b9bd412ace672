"""Lip closure and jaw motion on sentences and voices that nothing was fitted to, and the speed of speech."""

import contextlib
import sys
import time
from collections.abc import Callable

import numpy as np

from bench.report import Figure
from bench.speech_face import closures, lips_meet, servos_meet, spoken_over
from bench.speech_scores import Judge, is_shut, jaw
from bench.speech_sentences import JUDGING
from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import config_file
from hefes_ros.behavior.speech.articulation import FRAME_RATE, articulate
from hefes_ros.behavior.speech.listening import Listener, lips_from_sound
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.behavior.speech.style import Style, servo_lead_s
from hefes_ros.behavior.speech.voice import Spoken, Voice, synthesise
from hefes_ros.robot.calibration_file import read_calibration

UNSEEN_VOICES = {"espeak-ng": ("en-gb-x-rp+f3", "en-gb-scotland+m3", "en-us+m7"), "Piper": ("en_GB-cori-high",)}


def speeches(voices: tuple[str, ...]) -> list[Spoken]:
    spoken = []
    for name in voices:
        with contextlib.closing(Voice(name)) as voice:
            spoken += map(voice.whole, JUDGING)
    return spoken


def measure() -> list[Figure]:
    figures = []
    for engine, voices in UNSEEN_VOICES.items():
        try:
            spoken = speeches(voices)
        except HefesError as error:
            print(f"speech by {engine} is left out: {error}", file=sys.stderr)
            continue
        figures += _timed(engine, spoken) + _heard(engine, spoken)
    return figures + _speeds() if figures else []


def _timed(engine: str, spoken: list[Spoken]) -> list[Figure]:
    head = read_calibration(config_file("robots/example.yaml"))

    def shut(style: Style, meet: Callable[[np.ndarray], np.ndarray]) -> list[bool]:
        frames = [(each.cues, *spoken_over(each.cues, "excited", style)) for each in spoken]
        return [hit for cues, times, poses in frames for hit in closures(cues, times, meet(poses))]

    hits = shut(Style(), lips_meet)
    led, unled = (shut(Style(lead_s=s), lambda poses: servos_meet(poses, head)) for s in (servo_lead_s(head), 0.0))
    what = f"Lips shut on {len(hits)} p, b and m of {engine}, timed, over an open smile"
    return [
        Figure(what, 100 * np.mean(hits), "%", goal="95% or more"),
        Figure(f"{what}, at the example head's servo speeds", 100 * np.mean(led), "%", "no lead", 100 * np.mean(unled)),
    ]


def _heard(engine: str, spoken: list[Spoken]) -> list[Figure]:
    judge, lips = Judge(spoken), [lips_from_sound(each.sound) for each in spoken]
    found, false = judge.closures(list(map(is_shut, lips)))
    loud_found, loud_correlation = judge.loudness(false)
    what = f"Lips shut on p, b and m of {engine}, from audio alone, with {false:.0%} of other sounds shut falsely"
    correlation = judge.correlation(list(map(jaw, lips)))
    return [
        Figure(what, 100 * found, "%", "loudness, as often false", 100 * loud_found, "above 1"),
        Figure(f"Jaw from {engine}'s audio against timed", correlation, "r", "loudness", loud_correlation, "above 1"),
    ]


def _speeds() -> list[Figure]:
    text = " ".join(JUDGING)
    whole = synthesise(text)
    sound = whole.sound
    pieces = np.array_split(sound.samples, round(sound.duration / 0.02))

    def stream() -> None:
        listener = Listener(sound.rate)
        for piece in pieces:
            listener.hear(piece)

    def first_sentence() -> None:
        with contextlib.closing(Voice()) as voice:
            next(voice.speak(text * 20))

    def times_real(work: Callable[[], object]) -> float:
        return sound.duration / _best_s(work)

    goal, all_ms = "50 or more", 1e3 * _best_s(lambda: synthesise(text * 20))
    return [
        Figure("Audio analysis of a file", times_real(lambda: lips_from_sound(sound)), "x real time", goal=goal),
        Figure("Audio analysis in pieces of 20 ms", times_real(stream), "x real time", goal=goal),
        Figure("Audio analysis, longest added delay", 1e3 * longest_delay_s(sound), "ms", goal="60 ms or less"),
        Figure("Timed visemes to curves", times_real(lambda: articulate(whole.cues)), "x real time"),
        Figure("First sentence of a long text, espeak-ng", 1e3 * _best_s(first_sentence), "ms", "all of it", all_ms),
    ]


def longest_delay_s(sound: Sound) -> float:
    """How far the newest known frame falls behind the newest sample."""
    listener, frames, longest = Listener(sound.rate), 0, 0.0
    for heard in range(7, sound.rate // 2, 7):
        frames += len(listener.hear(sound.samples[heard - 7 : heard]).times)
        longest = max(longest, heard / sound.rate - (frames - 1) / FRAME_RATE)
    return longest


def _best_s(work: Callable[[], object]) -> float:
    taken = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return min(taken)
