"""Sound to a row of features every 10 ms, the same at any level and sample rate, and however the sound is cut up."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hefes_ros.behavior.speech.articulation import FRAME_RATE
from hefes_ros.facs.channels import Floats

WINDOW_S = 0.02
CEPSTRA = 14
LEVEL, SWING = CEPSTRA, CEPSTRA + 1  # the last two columns
FEATURES = CEPSTRA + 2
SWING_UNIT_DB = 20.0
RANGE_DB = 60.0  # what is further below the recent peak counts as silence
_BANDS, _LOWEST_HZ, _HIGHEST_HZ = 26, 90.0, 7400.0
_VOICE_BANDS = slice(2, 19)  # about 250 to 3500 Hz, which every sample rate has
_PEAK_FALL_DB = 6.0 / FRAME_RATE
_SWING_FRAMES = 60
_QUIETEST_DB = -20.0  # below one step of a 16-bit sample


class Ear:
    """Frame k is centred on k / FRAME_RATE, and is given as soon as its window has been heard.

    Columns: the spectrum's shape as cepstra; the level below the recent peak, 0..1; and how far the level has swung in
    the last 0.6 s, which tells speech from a fan.
    """

    def __init__(self, rate: int) -> None:
        self._rate, self._width = rate, round(WINDOW_S * rate)
        self._samples = np.zeros(self._width // 2, dtype=np.float32)
        self._dropped = self._frames = 0
        self._peak_db = _QUIETEST_DB + RANGE_DB / 2
        self._levels_db = np.zeros(0)

    def hear(self, samples: np.ndarray) -> Floats:
        bands = self._band_powers(samples)
        if not len(bands):
            return np.zeros((0, FEATURES))
        levels_db = _decibels(bands[:, _VOICE_BANDS].sum(axis=1))
        fall = _PEAK_FALL_DB * np.arange(1, len(bands) + 1)
        peaks_db = np.maximum(np.maximum.accumulate(levels_db + fall), self._peak_db) - fall
        peaks_db = np.maximum(peaks_db, _QUIETEST_DB + RANGE_DB / 2)
        self._peak_db = peaks_db[-1]
        earlier = self._levels_db if len(self._levels_db) else np.full(_SWING_FRAMES - 1, levels_db[0])
        history = np.concatenate([earlier, levels_db])
        self._levels_db = history[len(bands) :]
        recent = sliding_window_view(history, _SWING_FRAMES)
        features = np.empty((len(bands), FEATURES))
        features[:, :CEPSTRA] = _below(peaks_db[:, None], _decibels(bands)) @ _COSINES
        features[:, LEVEL] = _below(peaks_db, levels_db)
        features[:, SWING] = np.minimum((recent.max(axis=1) - recent.min(axis=1)) / SWING_UNIT_DB, 1.0)
        return features

    def _band_powers(self, samples: np.ndarray) -> Floats:
        self._samples = np.concatenate([self._samples, samples.astype(np.float32)])
        last_start = self._dropped + len(self._samples) - self._width
        count = max(-(-(last_start + 1) * FRAME_RATE // self._rate), self._frames)
        starts = np.arange(self._frames, count + 1) * self._rate // FRAME_RATE - self._dropped
        if count == self._frames:
            return np.zeros((0, _BANDS))
        windows = sliding_window_view(self._samples, self._width)[starts[:-1]]
        self._samples, self._dropped, self._frames = self._samples[starts[-1] :], self._dropped + starts[-1], count
        taper, size, filters = _analysis(self._rate)
        spectra = np.fft.rfft((windows - windows.mean(axis=1, keepdims=True)) * taper, size)[:, : len(filters)]
        return (spectra.real**2 + spectra.imag**2) @ filters


_COSINES = np.cos(np.pi / _BANDS * np.outer(np.arange(_BANDS) + 0.5, np.arange(CEPSTRA))) / _BANDS * 4
_COSINES[:, 2:] *= 3  # brings the finer shapes to about the size of the others


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(power + 10 ** (_QUIETEST_DB / 10) * 1e-3)


def _below(peak_db: Floats, level_db: Floats) -> Floats:
    return np.maximum(1.0 + (level_db - peak_db) / RANGE_DB, 0.0)


@lru_cache(maxsize=8)
def _analysis(rate: int) -> tuple[np.ndarray, int, Floats]:
    """The window, the FFT's size, and triangular filters evenly spaced in mel."""
    width = round(WINDOW_S * rate)
    size = 1 << (width * 3 // 2).bit_length()
    taper = np.hanning(width + 2)[1:-1]
    hertz = np.fft.rfftfreq(size, 1 / rate)
    mels = np.log1p(hertz[hertz < _HIGHEST_HZ] / 700)
    edges = np.linspace(np.log1p(_LOWEST_HZ / 700), np.log1p(_HIGHEST_HZ / 700), _BANDS + 2)
    filters = np.maximum(1 - np.abs(mels[:, None] - edges[1:-1]) / (edges[1] - edges[0]), 0.0)
    return taper.astype(np.float32), size, filters * 2 / (size * (taper**2).sum())
