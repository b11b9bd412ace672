import ctypes.util
import shlex
import sys
from pathlib import Path

import pytest

from hefes_ros.behavior.speech.voice import synthesise

sys.path.append(str(Path(__file__).parents[2]))  # for bench/, which holds the sentences and their scoring

_RECORDER = """
import sys, time
with open(sys.argv[1] + "/%020d-%s.raw" % (time.monotonic_ns(), sys.argv[2]), "wb", buffering=0) as file:
    while block := sys.stdin.buffer.read1(2048):
        file.write(block)
        time.sleep(len(block) / 2 / int(sys.argv[2]) * 0.9)
"""


@pytest.fixture(scope="session")
def espeak():
    if not ctypes.util.find_library("espeak-ng"):
        pytest.skip("espeak-ng is not installed")


@pytest.fixture(scope="session")
def unseen(espeak):
    """Sentences and a voice that nothing was fitted to."""
    from bench.speech_sentences import JUDGING

    return [synthesise(text, "en-gb-x-rp+f3") for text in JUDGING]


class Loudspeaker:
    """A player that takes sound about as fast as a device does, and keeps it."""

    def __init__(self, folder):
        self._folder = folder
        self.command = shlex.join([sys.executable, "-S", "-c", _RECORDER, str(folder), "{rate}"])

    @property
    def runs(self):
        return [path.read_bytes() for path in sorted(self._folder.glob("*.raw"))]


@pytest.fixture
def loudspeaker(tmp_path):
    return Loudspeaker(tmp_path)
