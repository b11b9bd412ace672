"""Says one utterance after another: has each made on a thread, and schedules its sound and its lips together."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum, auto

from hefes_ros.animation.request import Request
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.articulation import articulate
from hefes_ros.behavior.speech.cues import Cues
from hefes_ros.behavior.speech.listening import lips_from_sound
from hefes_ros.behavior.speech.outbox import Outbox
from hefes_ros.behavior.speech.player import Player
from hefes_ros.behavior.speech.requests import ATTACK_S, SOURCE
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.behavior.speech.style import Style
from hefes_ros.behavior.speech.voice import DEFAULT_VOICE, Voice, check_speech
from hefes_ros.facs.recording import Recording

MAX_UTTERANCES = 64
_DELIVERY_S = 0.04  # for a request to reach the arbiter
_MADE_AHEAD_S = 20.0


class Ending(Enum):
    SPOKEN = auto()
    CUT_OFF = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Script:
    """What to say: a text, or else a sound, cues, or both."""

    text: str = ""
    voice: str = DEFAULT_VOICE
    speed: float = 1.0
    sound: Sound | None = None
    cues: Cues | None = None

    def __post_init__(self) -> None:
        if not (self.sound or self.cues):
            check_speech(self.text, self.speed)
            Voice(self.voice)  # checks the name, and starts nothing
        elif self.text:
            raise HefesError("give either a text, or audio and cues, not both")


@dataclass(frozen=True)
class _Clip:
    text: str
    sound: Sound | None
    lips: Recording
    duration: float


@dataclass(eq=False)
class Utterance:
    """How far a script has come."""

    script: Script
    start: float | None = None  # when its first sample is heard
    elapsed: float = 0.0
    duration: float = 0.0  # of what has been made so far
    sentence: str = ""
    ending: Ending | None = None
    reason: str = ""
    _maker: Iterator[_Clip] | None = None  # None once all is made
    _made: deque[_Clip] = field(default_factory=deque)
    _sentences: deque[tuple[float, str]] = field(default_factory=deque)
    _end: float = -math.inf  # of what is scheduled


class Speaker:
    """The caller owns the clock, and calls `step` often while `utterances` is not empty. No call blocks."""

    def __init__(self, player: Player, style: Style, on_made: Callable[[], None] = lambda: None) -> None:
        """`on_made` is called, from any thread, when a `step` would find a new sentence."""
        self.style, self._on_made = style, on_made
        self.utterances: deque[Utterance] = deque()  # the one being said, then those that wait
        self._player, self._outbox = player, Outbox(SOURCE)
        self._thread = ThreadPoolExecutor(1, "speech")
        self._making: tuple[Utterance, Future[_Clip | None]] | None = None
        self._voice = Voice()
        self._player_offset = 0.0

    def say(self, script: Script) -> Utterance:
        if len(self.utterances) >= MAX_UTTERANCES:
            raise HefesError(f"the limit of {MAX_UTTERANCES} waiting utterances is reached")
        self.utterances.append(Utterance(script, _maker=self._clips(script)))
        return self.utterances[-1]

    def warm_up(self, voice: str) -> None:
        """Loads a voice ahead of its first use. A failure shows then."""
        self._thread.submit(list, self._clips(Script("a", voice)))

    def cut_off(self, utterance: Utterance, reason: str) -> None:
        """The sound stops now, and the next `step` releases the lips."""
        if utterance.ending:
            return
        if utterance.start is not None:
            self._player.stop()
            self._outbox.cut_off()
        if self._making and self._making[0] is utterance:
            if not self._making[1].cancel() and not self._making[1].done():
                self._voice.abandon()
            self._making = None
        self._finish(utterance, Ending.CUT_OFF, reason)

    def cut_off_all(self, reason: str) -> None:
        for utterance in list(self.utterances):
            self.cut_off(utterance, reason)

    def step(self, now: float) -> list[Request]:
        self._collect()
        while self.utterances and self._advance(self.utterances[0], now):
            said = self.utterances[0]
            self._finish(said, Ending.FAILED if said.reason else Ending.SPOKEN, said.reason)
        self._make_more()
        return self._outbox.due(now)

    def close(self) -> None:
        self.cut_off_all("the speaker was closed")
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._voice.close()

    def _advance(self, utterance: Utterance, now: float) -> bool:
        """Returns whether it is over."""
        while utterance._made:
            self._schedule(utterance, utterance._made.popleft(), now)
        while utterance._sentences and utterance._sentences[0][0] <= now:
            utterance.sentence = utterance._sentences.popleft()[1]
        if utterance.start is not None:
            utterance.elapsed = max(min(now, utterance._end) - utterance.start, 0.0)
        return utterance._maker is None and now >= utterance._end

    def _schedule(self, utterance: Utterance, clip: _Clip, now: float) -> None:
        start = now + _DELIVERY_S + max(ATTACK_S + self.style.lead_s, self.style.audio_latency_s)
        if utterance._end >= start:
            start = utterance._end
        else:
            self._player_offset = time.monotonic() - now - self.style.audio_latency_s
        if utterance.start is None:
            utterance.start = start
        else:
            utterance.duration += start - utterance._end  # the wait for a slow voice
        utterance._end = start + clip.duration
        utterance._sentences.append((start, clip.text))
        self._outbox.add(clip.lips, start, self.style)
        if clip.sound:
            self._player.play(clip.sound, start + self._player_offset)

    def _collect(self) -> None:
        if not (self._making and self._making[1].done()):
            return
        (utterance, future), self._making = self._making, None
        if error := future.exception():
            utterance._maker, utterance.reason = None, str(error) or repr(error)
        elif clip := future.result():
            utterance._made.append(clip)
            utterance.duration += clip.duration
        else:
            utterance._maker = None

    def _make_more(self) -> None:
        ahead_s = 0.0
        for utterance in self.utterances:
            ahead_s += utterance.duration - utterance.elapsed
            if self._making or ahead_s > _MADE_AHEAD_S:
                return
            if utterance._maker:
                self._making = utterance, self._thread.submit(_next_clip, utterance._maker)
                self._making[1].add_done_callback(lambda _: self._on_made())

    def _finish(self, utterance: Utterance, ending: Ending, reason: str) -> None:
        utterance.ending, utterance.reason, utterance._maker = ending, reason, None
        self.utterances.remove(utterance)

    def _clips(self, script: Script) -> Iterator[_Clip]:
        """Runs on the thread."""
        if script.cues:
            duration = max(script.cues.end, script.sound.duration if script.sound else 0.0)
            yield _Clip("", script.sound, articulate(script.cues), duration)
        elif script.sound:
            yield _Clip("", script.sound, lips_from_sound(script.sound), script.sound.duration)
        else:
            if script.voice != self._voice.name:
                self._voice.close()
                self._voice = Voice(script.voice)
            for said in self._voice.speak(script.text, script.speed):
                yield _Clip(said.text, said.sound, articulate(said.cues), said.sound.duration)
                self._voice.stand_by()


def _next_clip(clips: Iterator[_Clip]) -> _Clip | None:
    return next(clips, None)
