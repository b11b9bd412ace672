"""Finds the action unit in a node's name, such as `Chin_MorphInterpolator_JinLipCornerPuller`."""

import re
from functools import lru_cache

from hefes_ros.facs.channels import STANDARD, fold

# H-Anim's joints that a head has bones for, with those bones' names
ROOT, SKULL, LEFT_EYE, RIGHT_EYE = "humanoid_root", "skullbase", "l_eyeball_joint", "r_eyeball_joint"
BONES = {ROOT: "Root", SKULL: "Head", LEFT_EYE: "LeftEye", RIGHT_EYE: "RightEye"}
# The others of the face, each with the action units that turning it about x stands for
HINGES = {
    "temporomandibular": ("AU26",),
    "l_eyelid_joint": ("AU43L",),
    "r_eyelid_joint": ("AU43R",),
    "l_eyebrow_joint": ("AU1L", "AU2L"),
    "r_eyebrow_joint": ("AU1R", "AU2R"),
}
CORRECTIVE = "(corrective)"

_SIDES = {"l": "L", "left": "L", "r": "R", "right": "R"}
_ACTIONS = {
    fold(channel.description.partition(",")[0]): number[0]
    for channel in STANDARD.channels
    if (number := re.match(r"AU\d+", channel.name))
} | {
    "eyebrowraiser": "AU2",
    "nasolabialdeepener": "AU11",
    "smile": "AU12",
    "cheekpuffer": "AU13",  # FACS's older name for it
    "lippuckerer": "AU18",
    "lippressor": "AU24",
    "eyesclosed": "AU43",
    "blink": "AU45",
}
_LONGEST = 4  # words


@lru_cache(maxsize=4096)
def action_in(name: str) -> str:
    """Empty if there is none. A side counts only next to the action: further off, it is a region's."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]
    for length in range(_LONGEST, 0, -1):
        for start in range(len(words) - length + 1):
            run = "".join(words[start : start + length])
            number = re.fullmatch(r"(?:facs)?au0*([1-9]\d?)", run)
            if action := f"AU{number[1]}" if number else _ACTIONS.get(run):
                beside = [*words[start + length :][:1], *words[:start][-1:]]
                side = next((_SIDES[word] for word in beside if word in _SIDES), "")
                return action + side if STANDARD.knows(action + side) else action
    return ""


def joint_name(written: str) -> str:
    """H-Anim 1 has `HumanoidRoot`, and a DEF puts the figure's name first."""
    folded = fold(written)
    return next((name for name in (*BONES, *HINGES) if folded.endswith(fold(name))), written)
