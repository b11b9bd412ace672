"""Seeded messages of any type, with the values that a careless or broken sender could give them."""

import math
import re
from importlib import import_module

_TEXTS = (
    *("", " ", "*", "#", "../../x", "/", "\n", "ü€😀", "\ufeff", "%s{}", "<b>", "-1", "nan", "x" * 5000, "1+" * 500),
    *("AU12", "AU26", "AU999", "6+12C", "AU12=1e999", "head_yaw", "happiness", "jaw", "jawOpen", "nod", "face"),
    *("oculus", "ipa", "azure", "rhubarb", "aa", "A", "21", "player", "version: 1", "a: &a [*a]", "[" * 3000),
)
_REALS = (0.0, -0.0, 0.02, 0.5, 1.0, 2.0, -1.0, 1500.0, 1e-38, 1e-45, 1e9, 3e38, -3e38, math.inf, -math.inf, math.nan)
_SIZES = (0, 0, 1, 1, 1, 2, 2, 3, 4, 64, 1000)


def nonsense(kind, rng, share=None):
    """Most fields keep their defaults, or the first check would refuse every message."""
    share, size = share or rng.choice((0.2, 0.5, 0.9)), rng.choice(_SIZES)
    message = kind()
    for name, described in kind.get_fields_and_field_types().items():
        if item := re.fullmatch(r"sequence<(.+)>", described):
            length = size if rng.random() < 0.8 else rng.choice(_SIZES)
            if rng.random() < max(share, 0.6):
                length = min(length, 4) if "/" in item[1] else length
                setattr(message, name, [_value(item[1], rng, share) for _ in range(length)])
        elif rng.random() < share:
            setattr(message, name, _value(described, rng, share))
    return message


def _value(described, rng, share):
    if "/" in described:
        package, name = described.split("/")
        return nonsense(getattr(import_module(f"{package}.msg"), name), rng, share)
    if whole := re.fullmatch(r"(u?)int(\d+)", described):
        top = 2 ** (int(whole[2]) - (not whole[1])) - 1
        return min(rng.choice((0, 1, 2, 3, 128, 16000, top, 0 if whole[1] else -top)), top)
    if described == "double":
        return rng.choice((*_REALS, 1e308, 5e-324))
    return rng.choice({"string": _TEXTS, "float": _REALS, "boolean": (False, True)}[described])
