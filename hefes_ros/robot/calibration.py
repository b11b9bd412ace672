"""A head's calibration: which servos it has, where they are plugged in, and what each channel does to them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats
from hefes_ros.robot import mapping
from hefes_ros.robot.drivers import DRIVERS, MICROSECONDS
from hefes_ros.robot.opposition import Oppositions
from hefes_ros.robot.parts import Board, Line, Opposition, Servo


class ServoError(HefesError):
    def __init__(self, servo: Servo, cause: str) -> None:
        super().__init__(f"servo {quoted(servo.name)}: {cause}")
        self.servo_name, self.cause = servo.name, cause


class Calibration:
    """Construction refuses what would harm a head. `servos` holds those of each line together."""

    def __init__(
        self,
        servos: Iterable[Servo],
        channels: ChannelSet = STANDARD,
        opposing: Iterable[Opposition] = (),
        joint_names: Mapping[str, str] | None = None,
        name: str = "",
    ) -> None:
        self.name, self.channels = name, channels
        self.opposing, self.joint_names = tuple(opposing), dict(joint_names or {})
        self.lines = _lines(tuple(servos))
        self.servos = tuple(servo for line in self.lines for servo in line.servos)
        self.boards = tuple(board for line in self.lines for board in line.boards)
        self.index = {servo.name: index for index, servo in enumerate(self.servos)}
        _check_ports(self.boards)
        for line in self.lines:
            _check_line(line)
        self.mapping = mapping.Mapping(self.servos, channels)
        self.oppositions = Oppositions(self.opposing, self.servos)

    def servo(self, name: str) -> Servo:
        if name not in self.index:
            raise HefesError(f"unknown servo {quoted(name)}; {suggestion(name, self.index)}")
        return self.servos[self.index[name]]

    def positions(self, pose: Floats) -> dict[str, float]:
        """Where every servo comes to rest for a pose, in its own unit."""
        if not np.isfinite(pose).all():
            raise HefesError("the pose has a value that is not a finite number")
        targets = np.clip(self.mapping.unlimited(self.channels.clamp(pose)), self.mapping.lowest, self.mapping.highest)
        self.oppositions.share(targets)
        return dict(zip(self.index, targets.round(9).tolist(), strict=True))

    def duty_us(self, pose: Floats) -> dict[str, float]:
        """The same for the pulse-driven servos alone."""
        return {name: width for name, width in self.positions(pose).items() if self.servo(name).unit is MICROSECONDS}

    def rewired(self, driver: str = "", port: str = "", baud: int = 0) -> "Calibration":
        """`driver` puts every servo on one board of that kind. `port` and `baud` replace those of the file."""
        servos = self._on_one_board(driver) if driver else self.servos
        wired = [board for board in self.boards if not board.driver.is_ros]
        if port and not driver and not _can_share_a_port(wired):
            names = ", ".join(board.name for board in wired)
            raise HefesError(
                f"one port cannot serve the boards {names}; give each its port in the calibration, "
                "or name a driver too, which puts every servo on that one board"
            )
        if baud and not 300 <= baud <= 12_000_000:
            raise HefesError(f"baud: {baud} is outside 300..12000000")

        def moved(board: Board) -> Board:
            return board if board.driver.is_ros else replace(board, port=port or board.port, baud=baud or board.baud)

        return self.with_servos(replace(servo, board=moved(servo.board)) for servo in servos)

    def with_servos(self, servos: Iterable[Servo]) -> "Calibration":
        kept = {servo.name: servo for servo in servos}
        opposing = [pair for pair in self.opposing if pair.first in kept and pair.second in kept]
        return Calibration(kept.values(), self.channels, opposing, self.joint_names, self.name)

    def require_ports(self) -> None:
        if missing := [board.name for board in self.boards if not (board.port or board.driver.is_ros)]:
            raise HefesError(
                f"board {quoted(missing[0])} has no port, and none is guessed. Give it one in the calibration, or "
                "pass `port` (and `driver`, to put every servo on that board); `hefes doctor` lists the serial ports"
            )

    def _on_one_board(self, name: str) -> tuple[Servo, ...]:
        if name not in DRIVERS:
            raise HefesError(f"unknown driver {quoted(name)}; {suggestion(name, DRIVERS)}")
        driver = DRIVERS[name]
        if len(self.boards) == 1 and self.boards[0].driver is driver:
            return self.servos
        for servo in self.servos:
            if servo.unit is not driver.unit:
                raise ServoError(servo, f"is calibrated in {servo.unit.name}, but {name} takes {driver.unit.name}")
        board = Board(name, driver, baud=driver.baud)
        outputs = [servo.output if (own := servo.single_board_output) is None else own for servo in self.servos]
        if len(set(outputs)) < len(outputs):
            raise HefesError(f"on one {name} board, two servos would share an output; give each a single_board_output")
        return tuple(
            replace(servo, board=board, output=output) for servo, output in zip(self.servos, outputs, strict=True)
        )


def _lines(servos: tuple[Servo, ...]) -> tuple[Line, ...]:
    if not servos:
        raise HefesError("there are no servos")
    by_port: dict[object, list[Servo]] = {}
    for servo in servos:
        board = servo.board
        address = board.address if "address" in board.driver.options else None
        by_port.setdefault((board.port, address) if board.port else board.name, []).append(servo)
    lines, start = [], 0
    for members in by_port.values():
        if members[0].board.driver.is_ros:
            members.sort(key=lambda servo: servo.output)
        boards = tuple(dict.fromkeys(servo.board for servo in members))
        lines.append(Line(boards, tuple(members), slice(start, start + len(members))))
        start += len(members)
    return tuple(lines)


def _can_share_a_port(boards: Sequence[Board]) -> bool:
    places = {board.address if "address" in board.driver.options else board.device for board in boards} - {None}
    return len(boards) < 2 or (len(places) == len(boards) and len({(b.driver, b.baud) for b in boards}) == 1)


def _check_ports(boards: Sequence[Board]) -> None:
    for place in {board.port or board.topic for board in boards} - {""}:
        if not _can_share_a_port(sharing := [board for board in boards if place in (board.port, board.topic)]):
            raise HefesError(
                f"boards {quoted(sharing[0].name)} and {quoted(sharing[1].name)} share {quoted(place)}. Only PCA9685s "
                "with different addresses can, and Maestros with different device numbers, all at one baud rate"
            )


def _check_line(line: Line) -> None:
    if "topic" in line.board.driver.options and not line.board.topic:
        raise HefesError(f"board {quoted(line.name)} needs the `topic` on which its controller takes commands")
    users: dict[tuple[str, int], str] = {}
    for servo in line.servos:
        check_servo(servo)
        if (other := users.setdefault((servo.board.name, servo.output), servo.name)) != servo.name:
            raise ServoError(servo, f"output {servo.output} of its board is already used by {quoted(other)}")
    if line.board.driver.name == "forward_position" and line.servos[-1].output != len(line.servos) - 1:
        raise ServoError(line.servos[-1], "outputs are places in the controller's `joints`, so run from 0 with no gap")


def check_servo(servo: Servo) -> None:
    driver, unit = servo.board.driver, servo.unit.name
    (first, last), (least, most) = driver.outputs, driver.positions
    if not first <= servo.output <= last:
        raise ServoError(servo, f"output {servo.output} is outside {first}..{last}, which {driver.name} has")
    for limit in (servo.lowest, servo.highest):
        if not least <= limit <= most:
            raise ServoError(servo, f"the limit {limit:g} is outside {least:g}..{most:g} {unit}, as on {driver.name}")
    if servo.highest - servo.lowest < (0.001 if driver.is_ros else 10):
        raise ServoError(servo, f"the limits {servo.lowest:g} and {servo.highest:g} leave it no room to move")
    if not servo.lowest <= servo.neutral <= servo.highest:
        raise ServoError(servo, f"neutral {servo.neutral:g} is outside its limits, {servo.lowest:g}..{servo.highest:g}")
    if servo.dead_band > (servo.highest - servo.lowest) / 2:
        raise ServoError(servo, f"the dead band of {servo.dead_band:g} {unit} is over half of its travel")
