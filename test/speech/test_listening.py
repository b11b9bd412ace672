import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from bench.speech import longest_delay_s
from bench.speech_face import arbiter_showing, lips_meet
from bench.speech_scores import Judge, is_shut, jaw
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.followers import AudioFollower
from hefes_ros.behavior.speech.listening import Listener, lips_from_sound
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.behavior.speech.style import Style
from hefes_ros.behavior.speech.voice import synthesise
from hefes_ros.facs.channels import STANDARD


def test_it_beats_loudness_on_unseen_speech(unseen):
    judge, lips = Judge(unseen), [lips_from_sound(each.sound) for each in unseen]
    found, false = judge.closures(list(map(is_shut, lips)))
    loud_found, loud_correlation = judge.loudness(false)
    assert found > loud_found + 0.1
    assert false < 0.3
    assert judge.correlation(list(map(jaw, lips))) > loud_correlation + 0.05


@given(cuts=st.lists(st.integers(0, 30_000), max_size=12), rate=st.sampled_from([11025, 22050, 48000]))
@settings(max_examples=25)
def test_the_result_is_causal_and_the_same_however_the_stream_is_cut(unseen, cuts, rate):
    samples = unseen[0].sound.samples
    listener = Listener(rate)
    rows = np.concatenate([listener.hear(piece).values for piece in np.split(samples[:30_000], sorted(cuts))])
    np.testing.assert_allclose(rows, Listener(rate).hear(samples).values[: len(rows)], atol=1e-4)


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
def test_it_adds_at_most_60_ms(rate):
    assert 0.03 < longest_delay_s(Sound(np.zeros(rate, np.int16), rate)) <= 0.06


@pytest.mark.parametrize(
    ("rate", "gain", "alike"), [(22050, 0.02, 0.98), (16000, 1, 0.98), (48000, 0.3, 0.98), (8000, 1, 0.85)]
)
def test_level_and_sample_rate_make_little_difference(unseen, rate, gain, alike):
    samples = np.concatenate([each.sound.samples for each in unseen[:4]])
    other = (signal.resample_poly(samples * 0.8 * gain, rate, 22050)).round().astype(np.int16)
    first, second = (jaw(lips_from_sound(sound))[:1000] for sound in (Sound(samples, 22050), Sound(other, rate)))
    assert np.corrcoef(first, second)[0, 1] > alike
    assert second.mean() == pytest.approx(first.mean(), rel=0.15)


@pytest.mark.parametrize("level", [0, 3, 300, 6000])
@pytest.mark.parametrize("kind", ["white", "rumble", "fan", "hum", "tone", "offset"])
def test_silence_and_steady_noise_leave_the_mouth_alone(kind, level):
    white, turns = np.random.RandomState(1).randn(160_000), 2 * np.pi * np.arange(160_000) / 16000
    noise = {
        "white": white,
        "rumble": signal.lfilter([0.14], [1, -0.99], white),
        "hum": np.sin(50 * turns) + 0.4 * np.sin(150 * turns) + 0.01 * white,
        "fan": 3 * signal.sosfilt(signal.butter(4, [200, 900], "band", fs=16000, output="sos"), white),
        "tone": np.sin(440 * turns),
        "offset": np.ones(len(white)),
    }[kind]
    assert not lips_from_sound(Sound((noise * level).astype(np.int16), 16000)).values.any()


def test_a_sound_that_begins_within_a_word_moves_the_jaw_at_once(espeak):
    sound = synthesise("Are all men mortal?").sound
    assert jaw(lips_from_sound(Sound(sound.samples[sound.rate // 12 :], sound.rate)))[:10].max() > 0.2


@pytest.mark.parametrize("length", [0, 1, 200, 500])
def test_a_tiny_sound_is_at_rest(length):
    lips = lips_from_sound(Sound(np.full(length, 999, np.int16), 16000))
    assert lips.values.shape == (len(lips.times), len(lips.names))
    assert not lips.values[-1].any()


def streamed(sound, piece_s, arrival, stamp, emotion="neutral"):
    """The poses every 10 ms from the moment that the first sample is heard, which is at 1 s."""
    follower, arbiter = AudioFollower(Style()), arbiter_showing(emotion)
    step = round(piece_s * sound.rate)
    firsts, poses = list(range(0, len(sound.samples), step)), []
    for now in np.arange(round(100 * (sound.duration + 2))) / 100:
        while firsts and arrival(1 + firsts[0] / sound.rate) <= now + 1e-6:
            first = firsts.pop(0)
            follower.add(Sound(sound.samples[first : first + step], sound.rate), stamp(1 + first / sound.rate), now)
        for request in follower.step(now):
            assert not arbiter.submit(request, now).detail
        poses.append(arbiter.frame(now))
    return np.array(poses[100:])


@pytest.mark.parametrize(
    ("piece_s", "arrival", "stamp", "most_lag"),
    [
        (0.02, lambda heard: heard, lambda _: None, 6),  # as it is played
        (0.1, lambda heard: heard, lambda _: None, 6),
        (0.04, lambda _: 1.0, lambda _: None, 0),  # in one burst
        (60, lambda _: 0.5, lambda heard: heard, 0),  # ahead of its time
        (0.02, lambda heard: heard + 0.02, lambda heard: heard, 8),  # from a microphone
    ],
)
def test_a_stream_gives_the_files_curves_in_time(unseen, piece_s, arrival, stamp, most_lag):
    sound = unseen[0].sound
    wanted, poses = lips_from_sound(sound), streamed(sound, piece_s, arrival, stamp, "surprise")
    opening, speech = poses[:, STANDARD.index["AU26"]], np.arange(30, len(wanted.times) - 40)
    errors = [np.abs(opening[speech + lag] - jaw(wanted)[speech]).mean() for lag in range(12)]
    assert np.argmin(errors) <= most_lag
    assert min(errors) < 0.01
    assert lips_meet(poses)[speech + np.argmin(errors)][is_shut(wanted)[speech]].mean() > 0.85
    assert opening[-1] == pytest.approx(arbiter_showing("surprise").frame(0)[STANDARD.index["AU26"]])


def test_a_silent_stream_claims_nothing_and_a_wrong_clock_is_named():
    follower, silence = AudioFollower(Style()), Sound(np.zeros(16000, np.int16), 16000)
    follower.add(silence, None, 100.0)
    assert follower.step(100.0) + follower.step(101.0) == []
    with pytest.raises(HefesError, match="same clock"):
        follower.add(silence, 5.0, 100.0)
    with pytest.raises(HefesError, match="limit"):
        follower.add(silence, 1e9, 100.0)
