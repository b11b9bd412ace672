"""What every picture of the avatar has in common. It imports nothing heavy."""

import os

from hefes_ros.base.errors import HefesError

BACKGROUND = (0.80, 0.84, 0.88)
SMALLEST_SIDE, LARGEST_SIDE = 16, 4096
SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY")


def has_screen() -> bool:
    return any(os.environ.get(name) for name in SCREEN_VARIABLES)


def check_size(width: int, height: int) -> None:
    if not SMALLEST_SIDE <= min(width, height) <= max(width, height) <= LARGEST_SIDE:
        raise HefesError(f"the size {width}x{height} is outside {SMALLEST_SIDE}..{LARGEST_SIDE} pixels a side")
