"""A settings file of Pololu's Maestro Control Center, as the start of a calibration."""

import math
from pathlib import Path
from typing import Any

from hefes_ros.base.xml_file import Element, read_xml
from hefes_ros.robot.calibration_text import Draft, plain
from hefes_ros.robot.drivers import DRIVERS

_US_PER_S = 25.0  # a unit of speed: a quarter of a microsecond in 10 ms
_US_PER_S2 = _US_PER_S / 0.08
_FACTORY_LIMITS = (992, 2000)


def read_maestro_settings(path: Path) -> Draft:
    root = read_xml(path)
    if not root.is_a("UscSettings"):
        raise root.error("expected <UscSettings>, as Maestro Control Center saves")
    servos: dict[str, dict[str, Any]] = {}
    guessed = []
    for output, channel in enumerate(root.child("Channels").all("Channel")):
        if not channel.attributes.get("mode", "servo").strip().casefold().startswith("servo"):
            continue
        name = " ".join(channel.attributes.get("name", "").split())[:50] or f"servo_{output}"
        while name in servos:
            name = f"{name}_{output}"
        servos[name], has_home = _servo(channel, output)
        guessed += [] if has_home else [name]
    if not servos:
        raise root.child("Channels").error("no channel is set to Servo")
    board, notes = _board(root)
    if guessed:
        notes.append(f"The file gives no rest position for {', '.join(guessed)}: check each `neutral` by jogging.")
    if unset := [name for name, servo in servos.items() if (servo["min"], servo["max"]) == _FACTORY_LIMITS]:
        notes.append(f"The limits of {', '.join(unset)} are the factory's, and may be more than the head can take.")
    return Draft({"boards": {"head": board}, "servos": servos}, notes)


def _servo(channel: Element, output: int) -> tuple[dict[str, Any], bool]:
    least, most = DRIVERS["maestro"].positions
    # The board keeps its limits in steps of 16 us, rounded down, and would clamp a pulse above that.
    lowest = max(math.ceil(channel.number("min") / 4), least)
    highest = min(channel.number("max") // 64 * 16, most)
    if lowest >= highest:
        raise channel.error(f"min and max, in quarters of a microsecond, leave no room within {least}..{most} us")
    has_home = channel.attributes.get("homemode", "").strip().casefold() == "goto"
    rest = channel.number("home" if has_home else "neutral") / 4
    if not lowest <= rest <= highest:
        rest, has_home = (lowest + highest) // 2, False
    servo = {"output": output, "min": plain(lowest), "max": plain(highest), "neutral": plain(rest)}
    for key, unit in (("speed", _US_PER_S), ("acceleration", _US_PER_S2)):
        if key in channel.attributes and channel.number(key) > 0:
            servo[key] = plain(channel.number(key) * unit)
    return servo | {"curves": {}}, has_home


def _board(root: Element) -> tuple[dict[str, Any], list[str]]:
    def text(tag: str) -> str:
        return found.text.casefold() if (found := root.find(tag)) else ""

    board: dict[str, Any] = {"driver": "maestro"}
    mode, notes = text("SerialMode"), []
    if mode != "usb_dual_port" and text("SerialDeviceNumber"):
        board["device"] = plain(root.child("SerialDeviceNumber").number())
    if mode == "uart_fixed_baud_rate":
        board["baud"] = plain(root.child("FixedBaudRate").number())
    if text("EnableCrc") == "true":
        board["crc"] = True
    if mode.startswith("uart"):
        notes.append(
            "This board listens on its RX pin and ignores commands over USB. To use USB, set its serial mode to "
            "USB Dual Port and remove any `baud` below."
        )
    if text("SerialTimeout") and 0 < root.child("SerialTimeout").number() < 100:
        notes.append("Raise the board's serial timeout to a second or more, or it may switch a still face off.")
    return board, notes
