"""Every board of a calibration, emulated.

with EmulatedHead(calibration) as head:
    head.ports       # board name to pty, for a driver to open
    head.positions() # servo name to pulse width or counts, for the outputs that are on
    head.log()       # every command, with the time.monotonic at which it had crossed the wire
"""

import shutil
import tempfile
from collections.abc import Hashable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.emulators.device import Board, Command, SerialBoard
from hefes_ros.robot.emulators.pca9685 import EmulatedPca9685
from hefes_ros.robot.emulators.pty import PtyBoard
from hefes_ros.robot.i2c_port import I2cPort
from hefes_ros.robot.parts import Line
from hefes_ros.robot.port import NoPort, Port
from hefes_ros.robot.serial_port import SerialPort


def serial_board_for(line: Line) -> SerialBoard:
    module = line.board.driver.protocol.split(".")[0]
    return import_module(f"hefes_ros.robot.emulators.{module}").emulate(line)


def servo_names(line: Line) -> dict[Hashable, str]:
    """By the emulator's outputs."""
    is_chain = len(line.boards) > 1
    return {(servo.board.device, servo.output) if is_chain else servo.output: servo.name for servo in line.servos}


class EmulatedHead:
    def __init__(self, calibration: Calibration) -> None:
        self._calibration = calibration
        self._folder = Path(tempfile.mkdtemp(prefix="hefes-boards-"))
        self._boards: list[tuple[Board, dict[Hashable, str]]] = []
        self.ptys: dict[str, PtyBoard] = {}  # by board name, for faults and raw bytes
        self.chips: dict[str, EmulatedPca9685] = {}
        for number, line in enumerate(calibration.lines):
            if line.board.driver.is_i2c:
                self.chips[line.name] = EmulatedPca9685(line.board.clock_hz, line.board.baud)
                self._boards.append((self.chips[line.name], servo_names(line)))
            elif not line.board.driver.is_ros:
                pty = PtyBoard(serial_board_for(line), line.board.baud, self._folder / f"port{number}")
                self.ptys |= {board.name: pty for board in line.boards}
                self._boards.append((pty.board, servo_names(line)))
        self.ports = {name: str(pty.port) for name, pty in self.ptys.items()}

    def __enter__(self) -> "EmulatedHead":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for pty in self.ptys.values():
            pty.unplug()
        shutil.rmtree(self._folder, ignore_errors=True)

    def port_for(self, line: Line) -> Port:
        """The real driver's port, connected to the emulator. Joints get none: their topics may be a real robot's."""
        if line.name in self.chips:
            return I2cPort("the emulated I2C bus", line.board.address, lambda *_: self.chips[line.name])
        return NoPort() if line.board.driver.is_ros else SerialPort(self.ports[line.board.name], line.board.baud)

    def calibration(self) -> Calibration:
        """The same head with the emulators' ports, and its joints unconnected."""
        boards = {
            board.name: replace(board, port=self.ports.get(board.name, ""), feedback="")
            for board in self._calibration.boards
        }
        servos = self._calibration.servos
        return self._calibration.with_servos(replace(servo, board=boards[servo.board.name]) for servo in servos)

    def positions(self) -> dict[str, float]:
        return {
            names.get(output, str(output)): position
            for board, names in self._boards
            for output, position in board.outputs.copy().items()
        }

    def log(self) -> list[Command]:
        """In order of time, with servo names for outputs."""
        commands = [
            Command(time, names.get(output, str(output)), position)
            for board, names in self._boards
            for time, output, position in board.log.copy()
        ]
        return sorted(commands, key=lambda command: command.time)
