"""Text to sound and timed phonemes, by espeak-ng or Piper. The same text, voice and speed give the same result."""
# ruff: noqa: RUF001

import contextlib
import json
import re
import subprocess
import sys
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import HefesError, quoted, require_extra
from hefes_ros.base.files import typed_path
from hefes_ros.behavior.speech.cues import Cues, timed
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.facs.visemes import visemes_of

DEFAULT_VOICE = "en-us"
MAX_TEXT_LENGTH = 100_000
SLOWEST, FASTEST = 0.5, 2.0
_FIRST_PIECE_LENGTH, _PIECE_LENGTH = 120, 300
_PATIENCE_S = 600.0  # for one piece; the first may include a voice's download
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\bProf)[.!?…]+[\"')”’]* (?![a-z])|[。！？।]")
_STRESS_MARKS = ("ˈ", "ˌ")
_WEAKER_BREAKS = (re.compile(r"[,;:.!?—] |[，、；]"), re.compile(" "))


@dataclass(frozen=True)
class Spoken:
    text: str
    sound: Sound
    phonemes: tuple[tuple[str, float], ...]  # IPA, each with its start in seconds; "" is a pause

    @property
    def cues(self) -> Cues:
        symbols, times = [symbol for symbol, _ in self.phonemes], [time for _, time in self.phonemes]
        return timed("ipa", symbols, times, self.sound.duration)


def synthesise(text: str, voice: str = DEFAULT_VOICE, speed: float = 1.0) -> Spoken:
    """The whole text at once. `voice` is as for `Voice`."""
    with contextlib.closing(Voice(voice)) as speaker:
        return speaker.whole(text, speed)


class Voice:
    """An espeak-ng voice (`en-us`, `de+f3`), a Piper voice by name (`en_US-john-medium`), or a Piper `.onnx` file.

    One thread at a time may speak; any thread may `abandon` or `close`.
    """

    def __init__(self, name: str = DEFAULT_VOICE) -> None:
        self.name = name
        self._is_piper = name.endswith(".onnx") or bool(re.fullmatch(r"[a-z]{2,3}_[A-Z]{2}-\w+-\w+", name))
        if self._is_piper:
            require_extra("piper", "piper", "onnx", "huggingface_hub")
        elif not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,23}(\+[A-Za-z0-9_]{1,14})?", name):
            raise HefesError(f"{quoted(name)} is no voice; give one like en-us, en_US-john-medium or FILE.onnx")
        self._process: subprocess.Popen[bytes] | None = None
        self._spare: subprocess.Popen[bytes] | None = None
        self._has_spoken = False

    def speak(self, text: str, speed: float = 1.0) -> Iterator[Spoken]:
        """Sentence by sentence, so that the first can be heard while the next is made."""
        check_speech(text, speed)
        if not self._is_piper:
            self._renew()  # espeak-ng carries state from one text into the next
        for piece in pieces(text):
            yield self._ask(piece, speed)

    def whole(self, text: str, speed: float = 1.0) -> Spoken:
        parts = list(self.speak(text, speed))
        starts = np.cumsum([0, *(len(part.sound.samples) for part in parts)]) / parts[0].sound.rate
        sound = Sound(np.concatenate([part.sound.samples for part in parts]), parts[0].sound.rate)
        phonemes = [
            (symbol, round(float(start) + time, 6))
            for part, start in zip(parts, starts, strict=False)
            for symbol, time in part.phonemes
        ]
        return Spoken(text, sound, tuple(phonemes))

    def stand_by(self) -> None:
        """Starts espeak-ng for the next text, which takes longer than saying a sentence does."""
        if not (self._is_piper or self._spare):
            self._spare = self._start()

    def abandon(self) -> None:
        """Ends the wait for an answer, unless it is a short one for a Piper voice that would have to load again."""
        if (process := self._process) and not (self._is_piper and self._has_spoken):
            process.kill()

    def close(self) -> None:
        while self._process or self._spare:
            self._renew()

    def _renew(self) -> None:
        spare, self._spare = self._spare, None
        self._replace_process(spare)

    def _replace_process(self, successor: "subprocess.Popen[bytes] | None") -> None:
        process, self._process, self._has_spoken = self._process, successor, False
        if process:
            process.kill()
            with contextlib.suppress(OSError), process:  # closes the pipes and waits
                pass

    def _start(self) -> "subprocess.Popen[bytes]":
        worker = str(Path(__file__).with_name("worker.py"))
        if self._is_piper:  # not as a script, whose folder would hide the package `requests`
            run = ["-c", "import runpy, sys; del sys.path[0]; runpy.run_path(sys.argv.pop(1), run_name='__main__')"]
            arguments = [*run, worker, "piper", str(typed_path(self.name))]
        else:
            arguments = ["-I", "-S", worker, "espeak", self.name]
        pipe = subprocess.PIPE
        return subprocess.Popen([sys.executable, *arguments], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def _ask(self, text: str, speed: float) -> Spoken:
        if self._process and self._process.poll() is not None:
            self._replace_process(None)
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(_PATIENCE_S, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            with contextlib.suppress(BrokenPipeError):  # it has failed already, and says why below
                process.stdin.write(json.dumps({"text": text, "speed": speed}).encode() + b"\n")
                process.stdin.flush()
            answer = json.loads(process.stdout.readline())
            samples = np.frombuffer(process.stdout.read(answer.get("bytes", 0)), dtype=np.int16)
        except (OSError, ValueError):
            answer = {"error": "the synthesiser stopped"}
        finally:
            watchdog.cancel()
        if "error" in answer:
            self._replace_process(None)  # the spare stays, for the text that interrupted this one
            raise HefesError(f"voice {quoted(self.name, 200)}: {answer['error']}")
        self._has_spoken = True
        sound = Sound(samples, answer["rate"])
        return Spoken(text, sound, _phonemes(answer["phonemes"], sound))


def check_speech(text: str, speed: float) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise HefesError(f"the text passes the limit of {MAX_TEXT_LENGTH:,} characters")
    if not plain_text(text):
        raise HefesError("there is no text to speak")
    if not SLOWEST <= speed <= FASTEST:
        raise HefesError(f"the speed {speed:g} is outside {SLOWEST:g}..{FASTEST:g}")


def pieces(text: str) -> Iterator[str]:
    """Sentences; a long one is cut at a comma or else a space, and the first sooner than the others."""
    text, position, longest = plain_text(text), 0, _FIRST_PIECE_LENGTH
    while position < len(text):
        stop = position + longest
        if found := _SENTENCE_END.search(text, position, stop):
            stop = found.end()
        elif stop < len(text):
            breaks = ([each.end() for each in kind.finditer(text, position, stop)] for kind in _WEAKER_BREAKS)
            stop = next((ends[-1] for ends in breaks if ends), stop)
        yield text[position:stop].strip()
        position, longest = stop, _PIECE_LENGTH


def plain_text(text: str) -> str:
    """Without control characters, which espeak-ng would take as commands."""
    return " ".join("".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text).split())


def _phonemes(reported: list[tuple[str, int]], sound: Sound) -> tuple[tuple[str, float], ...]:
    """Only what IPA knows: synthesisers also report changes of language, tones and marks of their own."""
    phonemes: list[tuple[str, float]] = []
    latest, is_stressed = 0, False
    for symbol, position in reported:
        if not is_stressed:  # a stress mark's time is part of its vowel's
            latest = min(max(position, latest), len(sound.samples))
        is_stressed = symbol in _STRESS_MARKS
        known = "".join(filter(_is_ipa, symbol))
        if not (is_stressed or symbol.startswith("(")) and (known or not symbol):
            phonemes.append((known, latest / sound.rate))
    return tuple(phonemes)


def _is_ipa(char: str) -> bool:
    try:
        visemes_of(char, "ipa")
    except HefesError:
        return False
    return True
