"""Sound to a row of features every 10 ms, the same at any level and sample rate, and however the sound is cut up."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hefes_ros.behavior.speech.articulation import FRAME_RATE
from hefes_ros.facs.channels import Floats, Mask

WINDOW_S = 0.02
CEPSTRA = 14
FEATURES = CEPSTRA + 2
RANGE_DB = 60.0  # what is further below the recent peak counts as silence
_BANDS, _LOWEST_HZ, _HIGHEST_HZ = 26, 90.0, 7400.0
_VOICE_BANDS = slice(2, 19)  # about 250 to 3500 Hz, which every sample rate has
_PEAK_FALL_DB = 6.0 / FRAME_RATE
_SWING_FRAMES, _SWING_UNIT_DB = 60, 20.0
_QUICK_FRAMES, _SLOW_FRAMES, _FLOOR_FRAMES, _HANGOVER_FRAMES = 4, 10, 100, 30
_RISE_DB = 8.0
_QUIETEST_DB = -20.0  # below one step of a 16-bit sample


class _Recent:
    """Gives each new value with those before it. The first stands in for the time before the stream."""

    def __init__(self, length: int) -> None:
        self._offsets, self._earlier = np.arange(length), np.zeros(0)

    def windows(self, values: Floats) -> Floats:
        earlier = self._earlier if len(self._earlier) else np.full(len(self._offsets) - 1, values[0])
        history = np.concatenate([earlier, values])
        self._earlier = history[len(values) :]
        return history[np.arange(len(values))[:, None] + self._offsets]


class Ear:
    """Frame k is centred on k / FRAME_RATE, and is given as soon as its window has been heard.

    Columns: the spectrum's shape as cepstra; the level below the recent peak, 0..1; and how far the level has swung in
    the last 0.6 s. One more column, after the FEATURES, is 1 where the sound stands out from the steady background.
    """

    def __init__(self, rate: int) -> None:
        self._rate, self._width = rate, round(WINDOW_S * rate)
        self._samples = np.zeros(self._width // 2, dtype=np.float32)
        self._dropped = self._frames = 0
        self._peak_db = _QUIETEST_DB + RANGE_DB / 2
        self._swing, self._floor = _Recent(_SWING_FRAMES), _Recent(_FLOOR_FRAMES)
        self._slow, self._hangover = _Recent(_SLOW_FRAMES), _Recent(_HANGOVER_FRAMES)

    def hear(self, samples: np.ndarray) -> Floats:
        bands = self._band_powers(samples)
        if not len(bands):
            return np.zeros((0, FEATURES + 1))
        levels_db = _decibels(bands[:, _VOICE_BANDS].sum(axis=1))
        fall = _PEAK_FALL_DB * np.arange(1, len(bands) + 1)
        peaks_db = np.maximum(np.maximum.accumulate(levels_db + fall), self._peak_db) - fall
        peaks_db = np.maximum(peaks_db, _QUIETEST_DB + RANGE_DB / 2)
        self._peak_db = peaks_db[-1]
        bands_db, recent = _decibels(bands), self._swing.windows(levels_db)
        swing = np.minimum((recent.max(axis=1) - recent.min(axis=1)) / _SWING_UNIT_DB, 1.0)
        shape = _below(peaks_db[:, None], bands_db) @ _COSINES
        return np.column_stack([shape, _below(peaks_db, levels_db), swing, self._stands_out(bands_db)])

    def _stands_out(self, bands_db: Floats) -> Mask:
        """A mean of decibels, unlike one of powers, is not ruled by the one band in which a fan flutters."""
        recent = self._slow.windows(np.maximum(bands_db[:, _VOICE_BANDS], _QUIETEST_DB).mean(axis=1))
        floor = self._floor.windows(recent.mean(axis=1)).min(axis=1)
        return self._hangover.windows(recent[:, -_QUICK_FRAMES:].mean(axis=1) - floor).max(axis=1) > _RISE_DB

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
