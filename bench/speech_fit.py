"""Fits the listener's network and writes data/speech/listener.json: python -m bench.speech_fit

It needs espeak-ng and the `piper` extra, and takes a few minutes. Every random choice is seeded. The voices and
sentences on which bench/speech.py judges the result do not occur here.
"""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import signal

from bench.speech_sentences import FITTING
from hefes_ros.base.files import builtin_file, write_atomically
from hefes_ros.behavior.speech.articulation import FRAME_RATE, articulate
from hefes_ros.behavior.speech.cues import Cues
from hefes_ros.behavior.speech.hearing import FEATURES, Ear
from hefes_ros.behavior.speech.listening import CONTEXT, GUESSED, WEIGHT_SCALE, network, probability
from hefes_ros.behavior.speech.voice import Spoken, Voice
from hefes_ros.facs.visemes import SPEECH_CHANNELS

ESPEAK_VOICES = ("en-us", "en", "en-us+f2", "en+f4", "en-us+m2", "en+m4", "en-029+m1", "en-us+klatt", "en+f1")
PIPER_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")  # both trained on public-domain recordings
HIDDEN = (96, 48)
EPOCHS, BATCH = 25, 512
_COLUMNS = [[name.rstrip("LR") for name in SPEECH_CHANNELS].index(guessed) for guessed in GUESSED]
_IMPORTANCE = np.array([20.0 if name == "AU26" else 6.0 for name in GUESSED] + [2.0, 1.0], dtype=np.float32)

Random = np.random.RandomState
Example = tuple[np.ndarray, np.ndarray]  # features and targets, a row per frame


def texts(count: int, random: Random) -> Iterator[str]:
    """The fitting sentences, then their words and made-up ones in random order, for many more contexts."""
    words = re.findall(r"[a-z]+", " ".join(FITTING).lower())
    onsets = re.findall(r"\w+", "p b m p b m t d n k g f v s z sh ch th l r w y h pl br sp st")
    rhymes = re.findall(r"\w+", "a ee oo ay o ap ib um ock ed an oop ime ob ar ash ing ove us oy ow eep ail")
    yield from FITTING[:count]
    for _ in range(count - len(FITTING)):
        made_up = ["".join(random.choice(onsets) + random.choice(rhymes) for _ in range(2)) for _ in range(2)]
        chosen = random.permutation([*random.choice(words, random.randint(3, 9)), *made_up])
        yield "".join(word + (", " if random.rand() < 0.06 else " ") for word in chosen).strip(", ") + "."


def speeches(name: str, count: int, random: Random) -> list[Spoken]:
    with contextlib.closing(Voice(name)) as voice:
        return [voice.whole(text, random.uniform(0.85, 1.2)) for text in texts(count, random)]


def noise(length: int, rate: int, random: Random) -> np.ndarray:
    """Hiss, rumble or a fan's band of noise, at times with a hum or a buzz; its power is 1."""
    samples = signal.lfilter([1], [1, -random.choice([0, 0.7, 0.95, 0.995])], random.randn(length))
    if random.rand() < 0.5:
        low = 30 * 50 ** random.rand()
        band = [low, min(low * 1.2 * 10 ** random.rand(), 0.45 * rate)]
        samples = signal.sosfilt(signal.butter(random.randint(1, 5), band, "band", fs=rate, output="sos"), samples)
    if random.rand() < 0.3:
        phase = 2 * np.pi * random.choice([50, 60, 100, random.uniform(80, 1000)]) * np.arange(length) / rate
        hum = sum(random.rand() ** 3 * np.sin(k * phase) for k in range(1, 7))
        buzz = signal.sawtooth(phase + random.rand() * 7) * random.choice([0, 2])
        samples = samples / samples.std() * random.rand() ** 6 + hum + buzz
    return samples / samples.std()


def example(spoken: Spoken, random: Random) -> Example:
    """As from another throat, room and microphone."""
    stretch = np.exp(random.uniform(-0.2, 0.2))
    rate = round(spoken.sound.rate / stretch)
    before = random.choice([0, random.randint(rate // 2)])
    samples = np.pad(spoken.sound.samples.astype(float), (before, random.randint(rate // 3)))
    if random.rand() < 0.3:
        echo = random.randn(rate // 4) * np.exp(-np.arange(rate // 4) / (rate * random.uniform(0.01, 0.05)))
        samples += signal.fftconvolve(samples, echo / np.linalg.norm(echo))[: len(samples)] * random.uniform(0.1, 0.5)
    if random.rand() < 0.5:
        samples += noise(len(samples), rate, random) * samples.std() * 10 ** (-random.uniform(12, 45) / 20)
    size = 1 << len(samples).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / rate)
    gain = 10 ** (np.interp(hertz, [0, 250, 600, 1200, 2400, 4500, 8000], random.normal(0, 4.5, 7)) / 20)
    gain *= hertz < (random.uniform(3400, 5500) if random.rand() < 0.2 else rate)
    skipped = random.choice([0, 0, random.randint(30)])  # frames; some streams begin within a word
    heard = np.fft.irfft(np.fft.rfft(samples, size) * gain)[skipped * rate // FRAME_RATE : len(samples)]
    features = Ear(rate).hear(heard)[:, :FEATURES]
    cues, offset = spoken.cues, before / rate
    lips = articulate(Cues(cues.visemes, tuple(offset + stretch * np.array(cues.times)), offset + stretch * cues.end))
    values = np.pad(lips.values, ((0, len(features)), (0, 0)))[skipped:][: len(features)]
    opening = values[:, SPEECH_CHANNELS.index("AU25")]
    is_closed = (opening == 0) & (values[:, SPEECH_CHANNELS.index("AU24L")] > 0.5)
    return features, np.column_stack([values[:, _COLUMNS], is_closed, values.max(axis=1) > 0.05])


def no_speech(random: Random) -> Example:
    """Noise that is there from the start, or is switched on or off."""
    rate = random.choice([8000, 16000, 16000])
    samples = noise(rate, rate, random) * 1000
    for part in (slice(random.randint(rate // 3)), slice(-1 - random.randint(rate // 3), None)):
        samples[part] *= random.choice([1, 1, 0, 0.03])
    features = Ear(rate).hear(samples)[:, :FEATURES]
    return features, np.zeros((len(features), len(GUESSED) + 2))


def fit(examples: Sequence[Example], random: Random) -> list[np.ndarray]:
    """Adam, on squared error for the channels and cross-entropy for the two classes."""
    gap = -CONTEXT.min()
    features = np.concatenate([np.pad(rows, ((gap, 0), (0, 0))).astype(np.float32) for rows, _ in examples])
    targets = np.concatenate([np.pad(rows, ((gap, 0), (0, 0))).astype(np.float32) for _, rows in examples])
    ends = np.cumsum([gap + len(rows) for rows, _ in examples])
    spans = [np.arange(end - len(rows), end - CONTEXT.max()) for end, (rows, _) in zip(ends, examples, strict=True)]
    centres = np.concatenate(spans)
    sizes = [len(CONTEXT) * FEATURES, *HIDDEN, targets.shape[1]]
    layers = [(random.randn(a + 1, b) / a**0.5).astype(np.float32) for a, b in pairwise(sizes)]
    means, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    steps = EPOCHS * len(centres) // BATCH
    for step in range(steps):
        rows = centres[random.randint(len(centres), size=BATCH)]
        signals = network(layers, features[rows[:, None] + CONTEXT].reshape(BATCH, -1))
        signals[-1][:, -2:] = probability(signals[-1][:, -2:])
        error = (signals[-1] - targets[rows]) * _IMPORTANCE / BATCH
        pace = 0.003 * min(step / 500, 1 - step / steps)
        for index in reversed(range(len(layers))):
            gradient = np.vstack([signals[index].T @ error, error.sum(axis=0)])
            if index:
                error = (error @ layers[index][:-1].T) * (signals[index] > 0)
            means[index] += 0.1 * (gradient - means[index])
            squares[index] += 0.01 * (gradient**2 + 1e-16 - squares[index])
            layers[index] -= pace * (means[index] / (np.sqrt(squares[index]) + 1e-8) + 0.02 * layers[index])
    return layers


def main() -> None:
    random = Random(0)
    examples = [no_speech(random) for _ in range(2000)]
    for names, count, copies in ((ESPEAK_VOICES, 90, 1), (PIPER_VOICES, 350, 4)):
        for name in names:
            examples += [example(spoken, random) for spoken in speeches(name, count, random) for _ in range(copies)]
    layers = [np.rint(layer * WEIGHT_SCALE).astype(int).tolist() for layer in fit(examples, random)]
    text = json.dumps({"version": 1, "layers": layers}, separators=(",", ":")).replace("],", "],\n")
    write_atomically(builtin_file("speech/listener.json"), text + "\n")


if __name__ == "__main__":
    main()
