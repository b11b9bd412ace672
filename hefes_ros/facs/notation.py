"""FACS notation: `6+12C`, `L14B+4`, `AU12=0.4`."""

import re

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.numbers import parse_number
from hefes_ros.facs.channels import STANDARD, ChannelSet

MAX_LENGTH = 4096
_INTENSITIES = {"": 1.0, "a": 0.2, "b": 0.4, "c": 0.6, "d": 0.8, "e": 1.0}
_PREFIXES = {"": "", "s": "", "l": "L", "r": "R", "t": "_top", "b": "_bottom"}
_CODE = re.compile(r"(?:au)?(?P<prefix>[lrtbs]?)(?:au)?(?P<number>\d{1,3})(?P<side>[lr]?)(?P<letter>[a-e]?)")
_JOINER = re.compile(r"(?<![=])\+")
_EXPONENT_SIGN = re.compile(r"(=[+-]?[\d.,]+e)\+")


def is_notation(text: str, channels: ChannelSet = STANDARD) -> bool:
    """Whether the text is meant as notation, rightly written or not, rather than as an expression's name."""
    compact = "".join(text.split()).casefold()
    return bool(re.search(r"[+=]|^(au)?[lrtbsu]?(au)?\d", compact)) or channels.knows(compact)


def parse_notation(text: str, channels: ChannelSet = STANDARD) -> dict[str, float]:
    """The channels that the text names, with their values. `0`, the neutral face, names every facial channel."""
    if len(text) > MAX_LENGTH:
        raise HefesError(f"the notation passes the limit of {MAX_LENGTH} characters")
    if re.search(r"\d\s+\d", text):  # or "1 2" would quietly become AU12
        raise HefesError(f"in {quoted(text)}, action units must be joined with '+'")
    values: dict[str, float] = {}
    at_rest: dict[str, float] = {}
    for term in _JOINER.split(_EXPONENT_SIGN.sub(r"\1", "".join(text.split()).casefold())):
        if re.fullmatch(r"(au)?0+", term):
            at_rest = {channel.name: 0.0 for channel in channels.channels if channel.facial}
        elif not term:
            raise HefesError(f"{quoted(text)} has a '+' with nothing beside it")
        else:
            name, value = _parse_term(term)
            values[name] = value
    return at_rest | channels.claims(values)


def _parse_term(term: str) -> tuple[str, float]:
    name, has_value, number = term.partition("=")
    code = _CODE.fullmatch(name)
    if code is None:
        if re.match(r"(au)?[lrtbsu]?\d+(?![\d_])", name) and not STANDARD.knows(name):
            raise HefesError(f"{quoted(term)} is not FACS notation; write as in 6+12C, L14B+4 or AU12=0.4")
        return name, parse_number(number) if has_value else 1.0
    if (code["letter"] and has_value) or (code["prefix"] and code["side"]):
        raise HefesError(f"{quoted(term)} gives its intensity or its side twice")
    channel = f"AU{int(code['number'])}{_PREFIXES[code['prefix'] or code['side']]}"
    return channel, parse_number(number) if has_value else _INTENSITIES[code["letter"]]
