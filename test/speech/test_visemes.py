from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.speech_face import START_S, closures, lips_meet, servos_meet, shown, spoken_over
from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import config_file
from hefes_ros.behavior.speech.articulation import articulate
from hefes_ros.behavior.speech.cues import timed
from hefes_ros.behavior.speech.requests import speech_requests
from hefes_ros.behavior.speech.style import Style, servo_lead_s
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.visemes import POSES, SPEECH_CHANNELS, VISEMES, visemes_of
from hefes_ros.robot.calibration_file import read_calibration

CLAIMED = STANDARD.layout(SPEECH_CHANNELS).claimed


def at(lips, name, time):
    return np.interp(time, lips.times, lips.values[:, lips.names.index(name)])


def test_fifteen_different_shapes_of_the_mouth_alone():
    assert len(np.unique(POSES, axis=0)) == len(VISEMES) == 15
    assert {STANDARD.channels[STANDARD.index[name]].region for name in SPEECH_CHANNELS} == {"mouth"}
    assert not {"AU12L", "AU12R", "AU15L", "AU15R"} & set(SPEECH_CHANNELS)


@pytest.mark.parametrize(
    ("alphabet", "symbols"),
    [
        ("oculus", "viseme_PP aa ch U sil"),
        ("ARPAbet", "M AA1 jh UW0 sp"),
        ("ipa", "pʰ ˈɑ̃ː t͡ʃ u sil"),  # noqa: RUF001
        ("polly", "p a S u sil"),
        ("azure", "21 2 16 7 0"),
    ],
)
def test_each_alphabet_spells_the_same_sounds(alphabet, symbols):
    assert timed(alphabet, symbols.split(), range(5)).visemes == ("PP", "aa", "CH", "ou", "sil")


def test_alphabets_are_kept_apart_and_complete():
    assert [visemes_of("a", name) for name in ("rhubarb", "polly")] == [("PP",), ("aa",)]
    assert [visemes_of("B", name) for name in ("rhubarb", "arpabet")] == [("kk",), ("PP",)]
    assert visemes_of("t", "polly") != visemes_of("T", "polly")
    assert all(visemes_of(str(number), "azure") for number in range(22))
    cmu = "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH"
    assert {viseme for symbol in cmu.split() for viseme in visemes_of(symbol, "arpabet")} == set(VISEMES[1:])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("", ["p"], [0]), "unknown alphabet"),
        (("azure", ["22"], [0]), "symbol 0: '22' is not in the azure"),
        (("ipa", ["a", "P"], [0, 1]), "symbol 1: 'P' is not IPA"),
        (("ipa", ["a"], []), "unequal"),
        (("ipa", ["a", "p"], [1, 0.5]), "goes back"),
        (("ipa", ["a"], [float("nan")]), "outside"),
        (("ipa", ["a"], [1e9]), "outside"),
        (("ipa", ["a"], [1], 0.5), "the end"),
    ],
)
def test_faulty_cues_are_refused(arguments, cause):
    with pytest.raises(HefesError, match=cause):
        timed(*arguments)


def test_a_consonant_takes_the_shape_of_the_coming_vowel():
    coo, key = (articulate(timed("arpabet", ["K", vowel], [0.2, 0.28], 0.5)) for vowel in ("UW", "IY"))
    assert at(coo, "AU18", 0.25) > 0.5 > 0.01 > at(key, "AU18", 0.25)
    assert at(key, "AU20L", 0.25) > 5 * at(coo, "AU20L", 0.25)


@given(
    st.lists(st.tuples(st.sampled_from([*VISEMES, "PP", "PP"]), st.floats(0.04, 0.6)), min_size=1, max_size=10),
    st.sampled_from(["happiness", "surprise", "fear", "disgust", "sadness", "AU27+AU12"]),
    st.floats(0.1, 1.5),
)
@settings(max_examples=60)
def test_the_lips_close_over_any_emotion_which_keeps_the_rest_and_returns(sounds, emotion, intensity):
    edges = np.cumsum([0, *(length for _, length in sounds)])
    cues = timed("oculus", [viseme for viseme, _ in sounds], edges[:-1], edges[-1])
    times, poses = spoken_over(cues, emotion, Style(intensity=intensity))
    assert all(closures(cues, times, lips_meet(poses)))
    np.testing.assert_allclose(poses[:, ~CLAIMED], poses[:1, ~CLAIMED].repeat(len(poses), axis=0), atol=1e-9)
    np.testing.assert_allclose(poses[-1], poses[0], atol=1e-9)
    assert np.abs(np.diff(poses, axis=0)).max() < 0.6 * max(intensity, 1)


def test_a_surprised_mouth_returns_in_a_pause():
    times, poses = spoken_over(timed("rhubarb", "BXB", [0, 0.3, 2.0]), "surprise", Style())
    jaw = poses[:, STANDARD.index["AU26"]]
    assert jaw[0] > 0.3 > np.interp(0.15, times, jaw)
    assert np.interp(1.0, times, jaw) == pytest.approx(jaw[0])


def test_a_long_phrase_is_sent_in_parts_that_join_without_a_trace():
    lips = articulate(timed("oculus", ["PP", "aa", "SS", "ou"] * 60, np.arange(240) * 0.1))
    requests = speech_requests(lips, START_S, lead_s=0.05)
    times, poses = shown(requests, "neutral", 25)
    assert len(requests) == 3
    heard = times - START_S + 0.05
    assert np.abs(poses[:, STANDARD.index["AU26"]] - at(lips, "AU26", heard)).max() < 0.015


def test_unseen_sentences_close_the_lips_at_either_frame_rate(unseen):
    for rate in (25, 50):
        frames = [(each.cues, *spoken_over(each.cues, "excited", Style(), rate)) for each in unseen]
        hits = [hit for cues, times, poses in frames for hit in closures(cues, times, lips_meet(poses))]
        assert len(hits) > 100
        assert np.mean(hits) >= 0.95


def test_the_lead_lets_slow_servos_close_in_time(unseen):
    quick = read_calibration(config_file("robots/example.yaml"))
    slow = quick.with_servos(replace(servo, speed=servo.speed / 2) for servo in quick.servos)
    instant = quick.with_servos(replace(servo, speed=np.inf, acceleration=np.inf) for servo in quick.servos)
    assert servo_lead_s(instant) == 0 < servo_lead_s(quick) < servo_lead_s(slow)

    def share(head, lead_s):
        frames = [(each.cues, *spoken_over(each.cues, "excited", Style(lead_s=lead_s))) for each in unseen[:8]]
        return np.mean([hit for cues, t, poses in frames for hit in closures(cues, t, servos_meet(poses, head))])

    assert share(quick, servo_lead_s(quick)) >= 0.95
    assert share(slow, servo_lead_s(slow)) > share(slow, 0.0)


def test_the_avatars_lips_touch_over_any_emotion():
    pytest.importorskip("open3d")
    from hefes_ros.avatar.default_head import cache_file, load_default_head

    if not cache_file().exists():
        pytest.skip("the head is not built; run `hefes head`")
    head = load_default_head()

    def gaps_mm(pose):
        upper, lower = (head.vertices(pose)[head.margins[lip]] for lip in ("upper_lip", "lower_lip"))
        return 1e3 * (upper[:, 1] - np.interp(upper[:, 0], lower[:, 0], lower[:, 1]))

    at_rest = gaps_mm(np.zeros(len(STANDARD)))
    cues = timed("oculus", ["aa", "PP", "aa"], [0, 0.2, 0.26], 0.5)
    for emotion in ("happiness", "surprise", "fear", "disgust", "excited", "6+12+25+27"):
        times, poses = spoken_over(cues, emotion, Style())
        shut, wide = (gaps_mm(poses[np.searchsorted(times, time)]) for time in (0.215, 0.4))
        assert shut[len(shut) // 2] <= 0
        assert shut.max() < at_rest.max() + 0.6
        assert wide.max() > 10
