"""The parts of a head, as plain values. Positions are in each servo's own unit."""

import math
from dataclasses import dataclass

from hefes_ros.robot.drivers import Driver, Unit

LID_CLOSURES = frozenset({"AU43L", "AU43R"})


@dataclass(frozen=True)
class Board:
    name: str
    driver: Driver
    port: str = ""
    baud: int = 0
    device: int | None = None  # a Maestro's number on a chain
    crc: bool = False
    address: int = 0x40  # a PCA9685's, on its I2C bus
    clock_hz: float = 25e6
    topic: str = ""  # a ros2_control controller's commands
    feedback: str = "/joint_states"


@dataclass(frozen=True)
class Curve:
    """Offsets from neutral: straight between the points, level beyond them, and 0 at 0."""

    channels: tuple[str, ...]  # two when the servo serves both sides
    values: tuple[float, ...]
    offsets: tuple[float, ...]

    @property
    def closes_lid(self) -> bool:
        return self.channels[0] in LID_CLOSURES


@dataclass(frozen=True)
class Servo:
    name: str
    board: Board
    output: int
    lowest: float
    highest: float
    neutral: float
    speed: float
    acceleration: float
    dead_band: float = 0.0
    extreme_time_s: float = math.inf
    release_after_s: float = math.inf
    curves: tuple[Curve, ...] = ()
    sides: str = "mean"
    is_lid: bool = False
    single_board_output: int | None = None

    @property
    def unit(self) -> Unit:
        return self.board.driver.unit

    def effort(self, position: float) -> float:
        """The share of the way from neutral to the limit on that side."""
        offset = position - self.neutral
        reach = (self.highest if offset > 0 else self.lowest) - self.neutral
        return offset / reach if reach else 0.0


@dataclass(frozen=True)
class Opposition:
    """Two servos that pull on the same skin. Their efforts may add up to `limit`."""

    first: str
    second: str
    limit: float = 1.0


@dataclass(frozen=True)
class Line:
    """One port and all that hangs on it: one board, or a chain of Maestros."""

    boards: tuple[Board, ...]
    servos: tuple[Servo, ...]
    span: slice  # of the calibration's servos

    @property
    def name(self) -> str:
        return "+".join(board.name for board in self.boards)

    @property
    def board(self) -> Board:
        return self.boards[0]
