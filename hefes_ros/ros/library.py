"""What the nodes that use the expression library share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from rclpy.node import Node

from hefes_ros import msg
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import Settings, setting
from hefes_ros.facs.channels import STANDARD, ChannelSet
from hefes_ros.facs.expression import Expression
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import library_from_message
from hefes_ros.synthesis.library import Library


@dataclass(frozen=True)
class LibraryParameters(Settings):
    library: str = setting("", "Folder of the user's expressions. Empty: `~/.local/share/hefes/expressions`.")
    builtin_expressions: bool = setting(True, "Whether the built-in expressions lie under the user's.")


@dataclass(frozen=True)
class FaceParameters(LibraryParameters):
    calibration: str = setting("", "A calibration file, read for the channels that it declares.")

    def channels(self) -> ChannelSet:
        calibration = calibration_if_named(self.calibration)
        return calibration.channels if calibration else STANDARD


def calibration_if_named(path: str) -> Calibration | None:
    return read_calibration(Path(path)) if path else None


def follow_library(node: Node, parameters: LibraryParameters, use: Callable[[Mapping[str, Expression]], None]) -> None:
    """Calls `use` now with the library on disk, and again with each one that synthesis publishes."""

    def on_library(message: msg.Library) -> None:
        try:
            use(library_from_message(message.expressions))
        except HefesError as error:
            problem = f"keeping the last library, since the new one is faulty: {error}"
            node.get_logger().error(problem, throttle_duration_sec=5.0)

    library = Library(parameters.library, parameters.builtin_expressions)
    for problem in library.problems:
        node.get_logger().warning(problem)
    use(library.expressions)
    node.create_subscription(msg.Library, "library", on_library, qos.LATCHED)
