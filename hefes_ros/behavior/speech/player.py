"""Plays sound at a given time, through the system's player. No call blocks."""

import contextlib
import queue
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from typing import IO

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.behavior.speech.sound import Sound

# ALSA's default device leads to PulseAudio or PipeWire where one runs.
DEFAULT_COMMAND = "aplay -q -t raw -f S16_LE -c 1 -r {rate} --buffer-time=100000"
_SEAMLESS_S = 0.002
_OPEN_AHEAD_S = 0.5
_DRAIN_AHEAD_S = 0.1
_DRAIN_PATIENCE_S = 2.0


def _print(message: str) -> None:
    print(message, file=sys.stderr)


class Player:
    """`command` takes mono 16-bit samples on its standard input; an empty one plays nothing.

    When sound cannot be played, `warn` is told why, once.
    """

    def __init__(self, command: str = DEFAULT_COMMAND, warn: Callable[[str], object] = _print) -> None:
        try:
            self._command = shlex.split(command)
        except ValueError as error:
            raise HefesError(f"the player {quoted(command)} is not a command: {error}") from None
        self._warn, self._has_warned = warn, False
        self.problem = ""  # why the last sound was not heard
        self._lock = threading.Lock()
        self._run: _Run | None = None

    def play(self, sound: Sound, at: float | None = None, offset_s: float = 0.0) -> None:
        """The sample at `offset_s` is heard at `at`, a time of `time.monotonic()`; None is now.

        What is already past is skipped. Sounds play one after another, so give them in order; one that begins where
        the last ends follows it without a seam.
        """
        at = time.monotonic() if at is None else at
        rest = Sound(sound.samples[max(round(offset_s * sound.rate), 0) :], sound.rate)
        if self._command and len(rest.samples):
            with self._lock:
                if not (self._run and self._run.extend(rest, at)):
                    self.problem = ""
                    self._run = _Run(self._command, rest, at, self._run, self._on_failure)

    def stop(self) -> None:
        """Silences what plays and drops what waits."""
        with self._lock:
            run = self._run
        while run:
            run.stop()
            run = run.earlier

    def wait(self) -> None:
        """Blocks until all has been played, or stopped."""
        if run := self._run:
            run.join()

    def _on_failure(self, cause: str) -> None:
        self.problem = f"no sound, but the lips still move: {cause}"
        if not self._has_warned:
            self._has_warned = True
            self._warn(self.problem)


class _Run(threading.Thread):
    """One stretch of unbroken sound, and the process that plays it."""

    def __init__(
        self, command: list[str], sound: Sound, at: float, earlier: "_Run | None", fail: Callable[[str], None]
    ) -> None:
        super().__init__(name="speech player", daemon=True)
        self.earlier, self._fail = earlier, fail
        self._command = [word.replace("{rate}", str(sound.rate)) for word in command]
        self._rate, self._begin, self._end = sound.rate, at, at
        self._sounds: queue.SimpleQueue[Sound | None] = queue.SimpleQueue()
        self._guard, self._silenced, self._is_open = threading.Lock(), threading.Event(), True
        self._process: subprocess.Popen[bytes] | None = None
        self.extend(sound, at)
        self.start()

    def extend(self, sound: Sound, at: float) -> bool:
        with self._guard:
            if fits := self._is_open and sound.rate == self._rate and abs(at - self._end) < _SEAMLESS_S:
                self._end = at + sound.duration
                self._sounds.put(sound)
            return fits

    def stop(self) -> None:
        with self._guard:
            self._is_open = False
            self._silenced.set()
            self._sounds.put(None)
            if self._process:
                self._process.kill()

    def run(self) -> None:
        if earlier := self.earlier:  # a device may admit one player at a time
            while earlier.is_alive() and time.monotonic() < earlier._end + _DRAIN_PATIENCE_S:
                earlier.join(_DRAIN_PATIENCE_S)
            if earlier.is_alive():
                self._fail(f"{self._command[0]} has stalled")
                earlier.stop()
                earlier.join(_DRAIN_PATIENCE_S)
            self.earlier = None
        self._silenced.wait(self._begin - _OPEN_AHEAD_S - time.monotonic())
        try:
            with tempfile.TemporaryFile() as complaints:
                if self._play(complaints) and not self._silenced.is_set():
                    complaints.seek(0)
                    lines = complaints.read(10_000).decode(errors="replace").strip().splitlines()
                    self._fail(lines[-1] if lines else f"{self._command[0]} failed")
        except OSError as error:
            cure = "; install alsa-utils" if self._command[0] == "aplay" else ""
            self._fail(f"{self._command[0]} cannot be run ({error.strerror}){cure}")
        finally:
            self.stop()

    def _play(self, complaints: IO[bytes]) -> int:
        """Returns the player's exit status. It starts early, so that the device is open when the sound is due."""
        with self._guard:
            if self._silenced.is_set():
                return 0
            process = self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=complaints,
                start_new_session=True,
            )
        assert process.stdin
        self._silenced.wait(self._begin - time.monotonic())
        late = max(round((time.monotonic() - self._begin - _SEAMLESS_S) * self._rate), 0)
        with contextlib.suppress(BrokenPipeError), process.stdin as pipe:
            while sound := self._next():
                pipe.write(sound.samples[late:].astype("<i2", copy=False).tobytes())
                pipe.flush()
                late = max(late - len(sound.samples), 0)
        try:
            return process.wait(max(self._end - time.monotonic(), 0.0) + _DRAIN_PATIENCE_S)
        except subprocess.TimeoutExpired:
            process.kill()
            return process.wait()

    def _next(self) -> Sound | None:
        with contextlib.suppress(queue.Empty):
            return self._sounds.get(timeout=max(self._end - _DRAIN_AHEAD_S - time.monotonic(), 0.0))
        with self._guard:
            self._is_open = not self._sounds.empty()
            return self._sounds.get() if self._is_open else None
