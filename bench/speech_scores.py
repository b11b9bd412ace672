"""How well lip curves agree with known phoneme times, and the plain loudness baseline."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from hefes_ros.behavior.speech.articulation import FRAME_RATE, articulate
from hefes_ros.behavior.speech.voice import Spoken
from hefes_ros.facs.recording import Recording
from hefes_ros.facs.visemes import CLOSED, REST

Curves = Sequence[np.ndarray]  # one per sentence, at FRAME_RATE


def jaw(lips: Recording) -> np.ndarray:
    return lips.values[:, lips.names.index("AU26")]


def is_shut(lips: Recording) -> np.ndarray:
    return jaw(lips) + lips.values[:, lips.names.index("AU25")] < 0.01


class Judge:
    def __init__(self, speeches: Sequence[Spoken]) -> None:
        self._speeches = speeches
        self._lengths = [int(spoken.sound.duration * FRAME_RATE) for spoken in speeches]
        self._timed_jaw = self._joined([jaw(articulate(spoken.cues)) for spoken in speeches])
        self.closing: list[slice] = []
        self.open: list[slice] = []  # the other sounds, unless next to a closure or a pause, which may reach into them
        for spoken, offset in zip(speeches, np.cumsum([0, *self._lengths]), strict=False):
            spans = spoken.cues.spans()
            for index, (viseme, start, stop) in enumerate(spans):
                frames = slice(offset + round(start * FRAME_RATE), offset + round(stop * FRAME_RATE) + 1)
                if viseme == CLOSED:
                    self.closing.append(frames)
                elif index and not {CLOSED, REST} & {span[0] for span in spans[index - 1 : index + 2]}:
                    self.open.append(frames)

    def closures(self, shut: Curves) -> tuple[float, float]:
        """The share of p, b and m in which the lips are shut at some moment, and the same for the other sounds."""
        joined = self._joined(shut)
        found, false = (np.mean([joined[span].any() for span in spans]) for spans in (self.closing, self.open))
        return float(found), float(false)

    def correlation(self, opening: Curves) -> float:
        return float(np.corrcoef(self._joined(opening), self._timed_jaw)[0, 1])

    def loudness(self, false_share: float) -> tuple[float, float]:
        """The baseline's closures when it may close falsely as often as that, and its jaw correlation.

        It has every advantage: it knows each sentence's peak, and for each figure it takes the window, shift, curve and
        threshold that are best on these very sentences.
        """
        found = correlation = 0.0
        for window_s, shift in product((0.02, 0.04, 0.06, 0.1), range(-4, 5, 2)):
            levels = [np.roll(_rms(spoken, window_s), shift) for spoken in self._speeches]
            shapes = [[level**power for level in levels] for power in (0.3, 0.5, 1.0)]
            correlation = max(correlation, *map(self.correlation, shapes))
            joined = self._joined(levels)
            threshold = np.quantile([joined[span].min() for span in self.open], false_share)
            found = max(found, self.closures([level < threshold for level in levels])[0])
        return found, correlation

    def _joined(self, curves: Curves) -> np.ndarray:
        return np.concatenate([curve[:length] for curve, length in zip(curves, self._lengths, strict=True)])


def _rms(spoken: Spoken, window_s: float) -> np.ndarray:
    sound = spoken.sound
    energy = np.concatenate([[0], np.cumsum(sound.samples.astype(float) ** 2)])
    times = np.arange(int(sound.duration * FRAME_RATE)) / FRAME_RATE
    edges = np.clip(np.array([times - window_s / 2, times + window_s / 2]) * sound.rate, 0, len(sound.samples)).astype(
        int
    )
    level = np.sqrt(energy[edges[1]] - energy[edges[0]])
    return level / level.max()
