import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.shape_names import choose_shapes, motions_of


def shown_by(names, channel):
    return choose_shapes(names).shown.get(motions_of(channel)[0][0], {})


@pytest.mark.parametrize(
    ("channel", "spellings"),
    [
        ("AU12L", "mouthSmileLeft MouthSmile_L mouth_smile_left mouthSmile.L Face.MOUTHSMILELEFT L_mouthSmile"),
        ("AU12L", "blendShape1.AK_44_MouthSmileLeft AU12L au12_left AU_12_L_LipCornerPuller Left_AU12"),
        ("AU12R", "LIP_CORNER_PULLER_R Mouth_Smile_Right SR_35_Mouth_Smile_Right AU12_LipCornerPullerRight"),
        ("AU43R", "eyeBlink_R Eye_Right_Blink AU45R AU_43_R_EyeClosed EYES_CLOSED_R blinkRight"),
        ("AU26", "jawOpen Jaw_Open AU26 AU_26_JawDrop viseme_aa vrc.v_aa AA_VI_10_aa"),
        ("AU18", "mouthPucker Mouth_Pout viseme_U v_ou"),
        ("AU15L", "Mouth_Sad_Left SR_05_L_Mouth_Sad"),
        ("AU30L", "jawLeft Jaw_Left AU30L"),
        ("AU61", "AU_61_EyesTurnLeft"),
    ],
)
def test_usual_spellings_are_recognised(channel, spellings):
    for name in spellings.split():
        assert list(shown_by([name], channel)) == [(name, "")]


@given(st.sampled_from([str, str.upper, str.lower, lambda name: re.sub("([A-Z])", r"_\1", name)]), st.booleans())
def test_an_arkit_head_uses_each_shape_for_the_channel_that_a_capture_gives_it(spell, has_letters):
    short = [re.sub("(L)eft$|(R)ight$", r"_\1\2", name) for name in arkit.NAMES]
    names = [spell(name) for name in (short if has_letters else arkit.NAMES)]
    choice = choose_shapes(names)
    assert not choice.unrecognised
    for name, apple in zip(names, arkit.NAMES, strict=True):
        pose = arkit.to_channels([1.0], [apple])
        for index in pose.nonzero()[0]:
            assert name in {shape for shape, _ in choice.shown[index + len(STANDARD) * (pose[index] < 0)]}


def test_several_vocabularies_give_one_shape_to_a_motion():
    names = ["mouthSmileLeft", "AU12L", "AU12", "Mouth_Smile_Left", "jawOpen", "AU26", "viseme_aa", "wave"]
    assert len(shown_by(names, "AU12L")) == len(shown_by(names, "AU26")) == 1
    assert choose_shapes(names).unrecognised == ("wave",)


def test_one_shape_is_split_for_two_sides_and_two_are_joined_for_one():
    assert shown_by(["AU_04_BrowLowerer"], "AU4R") == {("AU_04_BrowLowerer", "R"): 1}
    assert shown_by(["cheekPuff_L", "cheekPuff_R"], "AU34") == {("cheekPuff_L", ""): 1, ("cheekPuff_R", ""): 1}
    assert not shown_by(["eyeBlinkLeft"], "AU43R")


@given(st.lists(st.text(max_size=20), max_size=5))
def test_any_names_are_taken(names):
    assert set(choose_shapes(names).unrecognised) <= set(names)
