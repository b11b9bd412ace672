"""WAV audio: 8 to 32-bit PCM or floating point, with any number of channels."""

import io
import struct
import warnings
import wave
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import MEGABYTE, read_bytes, replacing
from hefes_ros.behavior.speech.sound import Sound, mixed_down

MAX_BYTES = 1024 * MEGABYTE
_FULL_SCALE = 32767


def recognises(head: bytes) -> bool:
    return head[:4] in (b"RIFF", b"RIFX", b"RF64") and head[8:12] == b"WAVE"


def read_sound(path: Path) -> Sound:
    from scipy.io import wavfile

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of tags, and of the unknown length that a piped file has
            rate, data = wavfile.read(io.BytesIO(read_bytes(path, MAX_BYTES)))
    except (ValueError, TypeError, ArithmeticError, struct.error, UnboundLocalError) as error:  # all seen in SciPy's
        raise FileError(path, f"is not PCM or floating-point WAV audio ({error})") from None
    try:
        if not data.size:
            raise HefesError("holds no sound")
        return mixed_down(_as_16_bits(data).ravel(), rate, data.shape[1] if data.ndim > 1 else 1)
    except HefesError as error:
        raise FileError(path, str(error)) from None


def write_sound(path: Path, sound: Sound) -> None:
    with replacing(path) as scratch, wave.open(str(scratch), "wb") as file:
        file.setparams((1, 2, sound.rate, 0, "NONE", ""))
        file.writeframes(sound.samples.tobytes())


def _as_16_bits(data: np.ndarray) -> np.ndarray:
    if data.dtype.kind == "f":
        if not np.isfinite(peak := max(data.max(), -data.min())):
            raise HefesError("has a sample that is not a finite number")
        return np.rint(data * (_FULL_SCALE / max(peak, 1.0))).astype(np.int16)
    if data.dtype.kind == "u":
        return (data.astype(np.int16) - 128) << 8
    return (data >> 8 * (data.itemsize - 2)).astype(np.int16, copy=False)
