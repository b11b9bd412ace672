"""Files that say how the lips move: Rhubarb's cues, Polly's speech marks, and WAV audio."""

from pathlib import Path

from hefes_ros.base.errors import FileError
from hefes_ros.behavior.speech.articulation import articulate
from hefes_ros.behavior.speech.cues import Cues
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import polly, rhubarb, wav

_HEAD_BYTES = 65_536


def recognises(head: bytes) -> bool:
    """`head` is the first few kilobytes of a file."""
    return wav.recognises(head) or polly.recognises(head) or rhubarb.recognises(head)


def read_recording(path: Path) -> Recording:
    """The lip and jaw channels. In a pause they are all 0; `speech_requests` gives the mouth back there."""
    if is_audio(path):
        from hefes_ros.behavior.speech.listening import lips_from_sound

        return lips_from_sound(wav.read_sound(path))
    return articulate(read_cues(path))


def is_audio(path: Path) -> bool:
    return wav.recognises(_head(path))


def read_cues(path: Path) -> Cues:
    head = _head(path)
    if not head.strip():
        raise FileError(path, "is empty")
    for reader in (polly, rhubarb):
        if reader.recognises(head):
            return reader.read_cues(path)
    raise FileError(path, "is not WAV audio, nor Rhubarb's cues (TSV, JSON, XML) or Polly's speech marks in UTF-8")


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
