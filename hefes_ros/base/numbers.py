"""Numbers as people type them."""

import math
import re

from hefes_ros.base.errors import HefesError, quoted

# Past any normal float32. Products and quotients of a few numbers within these two stay finite.
MAX_NUMBER, LEAST_NUMBER = 1e39, 1e-39


def parse_number(text: str, largest: float = MAX_NUMBER) -> float:
    """A finite number. A decimal comma serves, unless it could be a thousands separator."""
    plain = text.strip().replace("\N{MINUS SIGN}", "-")
    if "," in plain and re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        whole, fraction = plain.replace(",", ""), plain.replace(",", ".")
        raise HefesError(f"{quoted(text)} is ambiguous; write {whole} or {fraction}")
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        raise HefesError(f"{quoted(text)} is not a number") from None
    if not math.isfinite(number):
        raise HefesError(f"{quoted(text)} is not a finite number")
    if abs(number) > largest:
        raise HefesError(f"{quoted(text)} is far past any time, angle or intensity")
    return number
