import shutil
import time
from contextlib import closing, suppress

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graph import wait_until

from bench.speech_face import arbiter_showing
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.articulation import articulate
from hefes_ros.behavior.speech.cues import timed
from hefes_ros.behavior.speech.followers import CueFollower
from hefes_ros.behavior.speech.player import DEFAULT_COMMAND, Player
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.behavior.speech.speaker import MAX_UTTERANCES, Ending, Script, Speaker
from hefes_ros.behavior.speech.style import Style
from hefes_ros.behavior.speech.voice import Voice, pieces, synthesise
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.visemes import SHAPES

JAW = STANDARD.index["AU26"]
RAMP = Sound(np.arange(1, 8001, dtype=np.int16), 16000)


@pytest.fixture(params=["en-us", "en-gb", "en_US-john-medium"])
def voice(request, espeak):
    if "_" in request.param:
        pytest.importorskip("piper")
        file = "en/en_US/john/medium/en_US-john-medium.onnx"
        if not pytest.importorskip("huggingface_hub").try_to_load_from_cache("rhasspy/piper-voices", file):
            pytest.skip("the Piper voice has not been downloaded")
    speaker = Voice(request.param)
    yield speaker
    speaker.close()


def test_a_voice_repeats_itself_keeps_text_as_text_and_times_its_closures(voice):
    first = voice.whole("A happy puppy. A paper cup.")
    assert len(voice.whole("[[aaa]] \x01500S <break time='60s'/> --help").phonemes) > 25
    again, quick = voice.whole(first.text), voice.whole(first.text, 1.5)
    assert np.array_equal(first.sound.samples, again.sound.samples)
    assert first.phonemes == again.phonemes
    assert quick.sound.duration < 0.85 * first.sound.duration
    assert [viseme for viseme, _, _ in first.cues.spans()].count("PP") == 6
    lips, rate = articulate(first.cues), first.sound.rate
    heard = np.interp(np.arange(len(first.sound.samples)) / rate, lips.times, lips.values[:, lips.names.index("AU24L")])
    power = first.sound.samples.astype(float) ** 2
    assert power[heard > 0.69].mean() < 0.25 * power.mean()  # shut lips are quiet


def test_a_voice_that_stands_by_sounds_the_same_and_leaves_no_process(voice):
    others = set(psutil.Process().children())
    expected = synthesise("A paper cup.", voice.name).sound.samples
    for _ in range(3):
        next(voice.speak("This is cut short. This is never said."))
        voice.stand_by()
        assert np.array_equal(voice.whole("A paper cup.").sound.samples, expected)
    voice.stand_by()
    voice.close()
    assert set(psutil.Process().children()) <= others


def test_the_text_after_an_abandoned_one_is_said_by_the_spare(espeak):
    with closing(Voice()) as voice:
        sentences = voice.speak("One. Two.")
        next(sentences)
        others = set(psutil.Process().children())
        voice.stand_by()
        (spare,) = set(psutil.Process().children()) - others
        voice.abandon()
        with suppress(HefesError):
            next(sentences)
        assert len(voice.whole("Three.").sound.samples)
        assert set(psutil.Process().children()) - others == {spare}


def test_other_languages_and_faulty_voices(espeak):
    for text, name in (("Möchten Sie Bier?", "de+f3"), ("Мама дома", "ru"), ("妈妈。Hello baby", "cmn")):
        assert "PP" in synthesise(text, name).cues.visemes
    for name, cause in (("zz", "no voice 'zz'"), ("../../etc/passwd", "is no voice"), ("--help", "is no voice")):
        with pytest.raises(HefesError, match=cause):
            synthesise("hello", name)


@given(st.text("ab .,!?\n", max_size=900))
def test_pieces_are_short_and_lose_nothing(text):
    parts = list(pieces(text))
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part) <= (300 if index else 120) for index, part in enumerate(parts))


def test_a_title_or_a_number_does_not_end_a_sentence():
    assert list(pieces("Dr. J. Li paid 3.50, e.g. cash. Why?")) == ["Dr. J. Li paid 3.50, e.g. cash.", "Why?"]


def heard_of(expected, played):
    """A loaded machine may start late, and the player then skips to where it should be."""
    return len(played) > len(expected) / 2 and expected.endswith(played)


def test_the_player_waits_seeks_and_joins_sounds(loudspeaker):
    player, at = Player(loudspeaker.command), time.monotonic() + 0.6
    player.play(RAMP, at, offset_s=0.25)
    player.play(RAMP, at + 0.25)
    wait_until(lambda: any(loudspeaker.runs))
    assert time.monotonic() >= at
    player.wait()
    (played,) = loudspeaker.runs
    assert heard_of(RAMP.samples[4000:].tobytes() + RAMP.samples.tobytes(), played)


def test_the_player_skips_the_past_and_stops(loudspeaker):
    long = Sound(np.arange(3200).repeat(500).astype(np.int16), 16000)
    warnings = []
    player = Player(loudspeaker.command, warnings.append)
    player.play(long, time.monotonic() - 10)
    player.play(RAMP, time.monotonic() + 200)
    wait_until(lambda: any(loudspeaker.runs))
    player.stop()
    player.wait()
    (played,) = loudspeaker.runs
    assert np.frombuffer(played[:2], np.int16)[0] >= 319
    assert len(played) < len(long.samples)
    assert not warnings


@pytest.mark.skipif(not shutil.which("aplay"), reason="alsa-utils is not installed")
def test_the_real_aplay_takes_the_default_command(tmp_path):
    player = Player(f"{DEFAULT_COMMAND} -D file:FILE={tmp_path}/out.raw,FORMAT=raw")
    player.play(RAMP, time.monotonic() + 0.3)
    player.wait()
    assert not player.problem
    assert heard_of(RAMP.samples.tobytes()[:-1], (tmp_path / "out.raw").read_bytes().rstrip(b"\0")[:-1])


@pytest.mark.parametrize("command", ["no-such-player", "false"])
def test_without_sound_it_says_so_once(command):
    warnings = []
    player = Player(command, warnings.append)
    for _ in range(2):
        player.play(RAMP)
        player.wait()
    assert len(warnings) == 1
    assert command in warnings[0]


class Stage:
    """A speaker and an arbiter on a clock that waits for the speaker's thread."""

    def __init__(self, lead_s=0.0):
        self.speaker, self.arbiter = Speaker(Player(""), Style(lead_s=lead_s)), arbiter_showing("neutral")
        self.now, self.jaw = 0.0, {}

    def run(self, until):
        while not until():
            for request in self.speaker.step(self.now):
                assert not self.arbiter.submit(request, self.now).detail
            if making := self.speaker._making:
                making[1].exception()
            self.jaw[self.now] = self.arbiter.frame(self.now)[JAW]
            self.now += 0.02
            assert self.now < 100


def test_lips_follow_the_sounds_start_less_the_lead(espeak):
    stage, text = Stage(lead_s=0.1), "Papa has a map. Bob has a barn."
    said = stage.speaker.say(Script(text))
    stage.run(lambda: said.ending)
    spoken = synthesise(text)
    lips, times = articulate(spoken.cues), np.array(list(stage.jaw))
    wanted = np.interp(times - said.start + 0.1, lips.times, lips.values[:, lips.names.index("AU26")])
    assert np.abs(wanted - list(stage.jaw.values())).mean() < 0.01
    assert (said.ending, said.elapsed) == (Ending.SPOKEN, pytest.approx(spoken.sound.duration))


def test_a_long_text_begins_before_it_is_made_and_can_be_cut_off_for_the_next(espeak):
    stage = Stage()
    long, faulty, last = map(stage.speaker.say, [Script("Ah, far off. " * 5000), Script("hi", "zz"), Script("Bye.")])
    stage.run(lambda: long.elapsed > 3)
    assert long.start < 0.3
    assert long.duration < 30
    assert last.start is None
    stage.speaker.cut_off(long, "enough")
    stage.run(lambda: last.ending)
    assert [said.ending for said in (long, faulty, last)] == [Ending.CUT_OFF, Ending.FAILED, Ending.SPOKEN]
    stage.run(lambda: stage.now > 8)
    assert not any(value for time, value in stage.jaw.items() if time > last.start + last.duration + 0.3)


def test_the_queue_has_a_limit():
    speaker = Speaker(Player(""), Style())
    for _ in range(MAX_UTTERANCES):
        speaker.say(Script("hello"))
    with pytest.raises(HefesError, match="limit"):
        speaker.say(Script("hello"))


def test_cues_that_come_one_by_one_move_the_lips_as_if_they_had_come_at_once():
    symbols, times = ["21", "2", "15", "7", "0"] * 8, np.arange(40) * 0.12
    follower, arbiter, jaw = CueFollower(Style()), arbiter_showing("neutral"), []
    clock = np.arange(350) * 0.02
    for tick, now in enumerate(clock):
        if tick % 4 == 0 and (index := tick // 4) < 40:
            follower.add(timed("azure", [symbols[index]], [times[index]]), 1.0, now)
        for request in follower.step(now):
            assert not arbiter.submit(request, now).detail
        jaw.append(arbiter.frame(now)[JAW])
    lips = articulate(timed("azure", symbols, times))
    assert np.abs(np.interp(clock - 1, lips.times, lips.values[:, lips.names.index("AU26")]) - jaw).max() < 0.02


def test_cues_sent_ahead_take_over_only_at_their_start():
    follower, arbiter, jaw = CueFollower(Style()), arbiter_showing("neutral"), {}
    sent = {0: ("aa", 0.5, 1.0), 8: ("E", 2.5, 2.0), 10: ("aa", 3.5, 0.5)}  # tick: viseme, start, length
    for tick in range(50):
        if tick in sent:
            viseme, start, length = sent[tick]
            follower.add(timed("oculus", [viseme], [0], length), start, tick / 10)
        for request in follower.step(tick / 10):
            arbiter.submit(request, tick / 10)
        jaw[tick] = arbiter.frame(tick / 10)[JAW]
    wide, half = SHAPES["aa"]["AU26"], SHAPES["E"]["AU26"]
    assert [jaw[tick] for tick in (2, 7, 13, 20, 30, 38, 44)] == pytest.approx([0, wide, wide, 0, half, wide, 0])


def test_a_stalled_player_is_reported_and_replaced():
    warnings = []
    player = Player("sleep 600", warnings.append)
    player.play(Sound(np.ones(192_000, np.int16), 192_000))
    player.play(RAMP)
    wait_until(lambda: warnings)
    player.stop()
    player.wait()
    assert "stalled" in warnings[0]
