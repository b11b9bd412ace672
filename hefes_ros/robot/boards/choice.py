"""The protocol of each driver."""

from importlib import import_module

from hefes_ros.robot.boards.protocol import Protocol
from hefes_ros.robot.parts import Line


def protocol_for(line: Line) -> Protocol:
    module, name = line.board.driver.protocol.split(".")
    return getattr(import_module(f"hefes_ros.robot.boards.{module}"), name)(line)


def wire_shortfall(line: Line, rate_hz: float) -> str:
    """Says so if the baud rate cannot carry the frame rate."""
    if (most := protocol_for(line).frames_per_second()) >= rate_hz:
        return ""
    return (
        f"{line.board.baud} baud cannot carry {rate_hz:g} frames a second with all {len(line.servos)} servos moving, "
        f"only {most:.1f}. Frames are then skipped, never queued; a higher baud rate gives smoother motion"
    )
