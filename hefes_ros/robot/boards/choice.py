"""The protocol of each driver."""

from collections.abc import Callable

from hefes_ros.robot.boards.dynamixel import Dynamixel
from hefes_ros.robot.boards.feetech import Feetech
from hefes_ros.robot.boards.firmata import Firmata
from hefes_ros.robot.boards.joints import Joints
from hefes_ros.robot.boards.maestro import Maestro
from hefes_ros.robot.boards.pca9685 import Pca9685
from hefes_ros.robot.boards.protocol import Protocol
from hefes_ros.robot.boards.ssc32 import Ssc32
from hefes_ros.robot.parts import Line

_PROTOCOLS: dict[str, Callable[[Line], Protocol]] = {
    "ssc32": Ssc32,
    "maestro": Maestro,
    "firmata": Firmata,
    "pca9685": Pca9685,
    "dynamixel": Dynamixel,
    "feetech_sts": Feetech,
    "feetech_scs": Feetech,
}


def protocol_for(line: Line) -> Protocol:
    return Joints(line) if line.board.driver.is_ros else _PROTOCOLS[line.board.driver.name](line)


def wire_shortfall(line: Line, rate_hz: float) -> str:
    """Says so if the baud rate cannot carry the frame rate."""
    if (most := protocol_for(line).frames_per_second()) >= rate_hz:
        return ""
    return (
        f"{line.board.baud} baud cannot carry {rate_hz:g} frames a second with all {len(line.servos)} servos moving, "
        f"only {most:.1f}. Frames are then skipped, never queued; a higher baud rate gives smoother motion"
    )
