"""Lips from sound alone. A small network (bench/speech_fit.py) guesses what timed phonemes would have given."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np

from hefes_ros.base.files import builtin_file
from hefes_ros.behavior.speech.articulation import FRAME_RATE, lay_over
from hefes_ros.behavior.speech.hearing import FEATURES, Ear
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.recording import Recording
from hefes_ros.facs.visemes import CLOSED, SPEECH_CHANNELS

CONTEXT = np.array([3, 2, 1, 0, -1, -2, -3, -5, -7, -10, -14])  # the frames that the network sees around its own
GUESSED = ("AU10", "AU16", "AU18", "AU20", "AU22", "AU25", "AU26", "AU28_bottom")  # then: is closed, is speech
_AHEAD = int(CONTEXT.max()) + 1  # smoothing takes one more
WEIGHT_SCALE = 1000

_CLOSED_ABOVE = 0.4  # probability
_BACKGROUND_UNKNOWN_FRAMES = 40  # a stream may begin within a word, so a sure guess counts by itself at first
_CLOSURE_TAIL = (0.5, 1.0, 1.0, 1.0, 1.0, 0.65, 0.25)  # a closure begins a frame early, holds, and lets go
_TO_CHANNELS = np.array([[name.rstrip("LR") == guessed for name in SPEECH_CHANNELS] for guessed in GUESSED], float)
_BLOCK_S = 10

Layers = Sequence[Floats]  # each has a row per input and a last row of biases


class Listener:
    """Follows one stream. It is causal, and its result does not depend on how the stream is cut into pieces."""

    def __init__(self, rate: int, layers: Layers | None = None) -> None:
        self._ear, self._layers = Ear(rate), layers or _fitted_layers()
        self._features = np.zeros((-CONTEXT.min(), FEATURES + 1))
        self._guesses = np.zeros((len(_CLOSURE_TAIL) - 2, len(GUESSED) + 1))
        self._frames = 0

    def hear(self, samples: np.ndarray) -> Recording:
        """The frames that have become known, with times from the stream's first sample."""
        features = np.concatenate([self._features, self._ear.hear(samples)])
        centres = np.arange(-CONTEXT.min(), len(features) - CONTEXT.max())
        self._features = features[len(centres) :]
        guesses = np.concatenate([self._guesses, self._guess(features[centres[:, None] + CONTEXT])])
        count = max(len(guesses) - len(_CLOSURE_TAIL) + 1, 0)
        self._guesses = guesses[count:]
        ago = [guesses[len(_CLOSURE_TAIL) - 1 - age :][:count] for age in range(len(_CLOSURE_TAIL))]
        values = ((ago[0] + 2 * ago[1] + ago[2])[:, :-1] / 4) @ _TO_CHANNELS
        closures: Floats = np.array([share * rows[:, -1] for share, rows in zip(_CLOSURE_TAIL, ago, strict=True)])
        lay_over(values, CLOSED, closures.max(axis=0))
        self._frames += count
        return Recording(SPEECH_CHANNELS, np.arange(self._frames - count, self._frames) / FRAME_RATE, values)

    def _guess(self, windows: Floats) -> Floats:
        """Per frame: the GUESSED channels, then how closed the lips are."""
        outputs = network(self._layers, windows[:, :, :FEATURES].reshape(len(windows), len(CONTEXT) * FEATURES))[-1]
        closed, speech = probability(outputs[:, -2:]).T
        is_early = self._frames + np.arange(len(windows)) < _BACKGROUND_UNKNOWN_FRAMES
        presence = np.where(windows[:, 0, FEATURES], _ramp(speech, 0.4, 0.8), _ramp(speech, 0.95, 0.99) * is_early)
        closure = _ramp(closed, 0.6 * _CLOSED_ABOVE, _CLOSED_ABOVE) * (presence > 0)
        return np.column_stack([np.clip(outputs[:, :-2], 0.0, 1.0) * presence[:, None], closure])


def lips_from_sound(sound: Sound, layers: Layers | None = None) -> Recording:
    """A whole sound. The curves are in time with it: the listener's delay is taken out."""
    listener, step = Listener(sound.rate, layers), _BLOCK_S * sound.rate
    blocks = [sound.samples[first : first + step] for first in range(0, len(sound.samples), step)]
    tail = sound.samples[::-1][: sound.rate // 10]  # flushes the delay; mirrored, since a sudden end would click
    blocks.append(np.pad(tail, (0, sound.rate // 10 - len(tail))))
    values = np.concatenate([listener.hear(block).values for block in blocks])
    values = values[: round(sound.duration * FRAME_RATE) + 1]
    values[-5:] *= np.linspace(1.0, 0.0, 5)[-len(values) :, None]  # at rest when the sound ends
    return Recording(SPEECH_CHANNELS, np.arange(len(values)) / FRAME_RATE, values)


def network(layers: Layers, inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs, and what each layer makes of them."""
    signals = [inputs]
    for layer in layers:
        sums = signals[-1] @ layer[:-1] + layer[-1]
        signals.append(sums if layer is layers[-1] else np.maximum(sums, 0))
    return signals


def probability(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _ramp(values: Floats, low: float, high: float) -> Floats:
    return np.clip((values - low) / (high - low), 0.0, 1.0)


@cache
def _fitted_layers() -> Layers:
    stored = json.loads(builtin_file("speech/listener.json").read_bytes())
    return [np.array(layer) / WEIGHT_SCALE for layer in stored["layers"]]
