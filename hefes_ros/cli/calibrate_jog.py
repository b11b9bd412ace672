"""`hefes calibrate jog`: moves one servo slowly, through the safety layer, and leaves the others as they are."""

import argparse
import queue
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from hefes_ros.base.errors import HefesError
from hefes_ros.base.numbers import parse_number
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.cli.calibrate_options import add_board_options
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.emulators.head import EmulatedHead
from hefes_ros.robot.head import Head
from hefes_ros.robot.health import CONNECTED, CONNECTING, Level
from hefes_ros.robot.memory import LastPositions, latched_stops
from hefes_ros.robot.parts import Servo
from hefes_ros.robot.runner import Runner, hardware_port

_SLOWER = 10  # than a servo's usual speed limit, and a jog goes at half of that: 150 us a second
_POLL_S = 0.05
_HOLD_S = 2.0
_HELP = "Type a position, a step such as +10 or -10, or `neutral`. Enter repeats the step, and q ends."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("calibration", type=Path)
    parser.add_argument("servo", help="its name in the calibration")
    parser.add_argument("position", nargs="?", type=float, help="go there, wait and return; without it, you are asked")
    parser.add_argument(
        "--limits", nargs=2, type=float, metavar=("MIN", "MAX"), help="other limits for this run, to find the real ones"
    )
    parser.add_argument("--emulate", action="store_true", help="practise on an emulated board")
    add_board_options(parser)


def run(arguments: argparse.Namespace) -> None:
    calibration = _one_slow_servo(arguments)
    with stop_on_signals() as stop, ExitStack() as cleanup:
        if arguments.emulate:
            runner = Runner(Head(calibration, cleanup.enter_context(EmulatedHead(calibration)).port_for))
        else:
            calibration.require_ports()
            _refuse_during_estop()
            memory = LastPositions(calibration)
            head = Head(calibration, hardware_port, last_positions=memory.load())
            runner = Runner(head, lambda: memory.store(head.sent()))
        runner.head.activate()
        runner.start()
        cleanup.callback(runner.wait)
        cleanup.callback(runner.finish)
        jog = _Jog(runner, stop)
        if arguments.position is None:
            jog.follow_the_keyboard()
        else:
            jog.go_to(arguments.position)
            stop.wait(_HOLD_S)
        print("returning to neutral")


def _one_slow_servo(arguments: argparse.Namespace) -> Calibration:
    whole = read_calibration(arguments.calibration)
    whole = whole.rewired(arguments.driver) if arguments.driver else whole
    servo = whole.servo(arguments.servo)
    if servo.board.driver.is_ros:
        raise HefesError(
            "a joint is jogged through a running servo_display: publish a hefes_ros/Jog on its `jog` topic"
        )
    lowest, highest = sorted(arguments.limits or (servo.lowest, servo.highest))
    speed = min(servo.speed, servo.unit.speed / _SLOWER)
    slow = replace(servo, lowest=lowest, highest=highest, speed=speed, curves=())
    if arguments.position is not None:
        _check_within(slow, arguments.position)
    return whole.with_servos([slow]).rewired("", arguments.port, arguments.baud)


def _check_within(servo: Servo, position: float) -> None:
    if not servo.lowest <= position <= servo.highest:
        raise HefesError(f"{position:g} is outside {servo.lowest:g}..{servo.highest:g}; --limits gives other limits")


def _refuse_during_estop() -> None:
    if stops := latched_stops():
        raise HefesError(f"an emergency stop is on ({stops[0]}); call that servo_display's estop_reset first")


class _Jog:
    def __init__(self, runner: Runner, stop: threading.Event) -> None:
        self._runner, self._stop = runner, stop
        self._servo = runner.head.calibration.servos[0]
        self._target, self._step = self._servo.neutral, 0.0
        self._status = CONNECTING

    def follow_the_keyboard(self) -> None:
        typed: queue.Queue[str] = queue.Queue()
        threading.Thread(target=_read_lines, args=(typed,), daemon=True).start()
        print(f"{self._servo.name} may go from {self._servo.lowest:g} to {self._servo.highest:g}. {_HELP}")
        self.go_to(self._target)
        while not self._stop.is_set():
            try:
                word = typed.get(timeout=_POLL_S).strip().casefold()
            except queue.Empty:
                self._hold()
                continue
            if word in ("q", "quit", "exit"):
                return
            try:
                position = self._meaning(word)
            except HefesError as error:
                print(error, flush=True)
            else:
                self.go_to(position)

    def go_to(self, position: float) -> None:
        self._target = position
        while not (self._hold() or self._stop.wait(_POLL_S)):
            pass
        with self._runner.lock:
            sent = self._runner.head.sent()[0]
        if not self._stop.is_set():
            print(f"{self._servo.name} is at {sent:g} {self._servo.unit.name}", flush=True)

    def _meaning(self, word: str) -> float:
        if word in ("n", "neutral"):
            return self._servo.neutral
        step = self._step if not word else parse_number(word) if word[0] in "+-" else None
        position = parse_number(word) if step is None else self._target + step
        _check_within(self._servo, position)
        self._step = step or 0.0
        return position

    def _hold(self) -> bool:
        """Renews the jog, and returns whether the servo has arrived."""
        if self._runner.failure:
            raise self._runner.failure
        head = self._runner.head
        with self._runner.changing() as now:
            head.jog([self._servo.name], [self._target], 2 * _HOLD_S, now)
            link = head.links[0]
            status, faults = link.health.status(), link.health.servo_faults()
            has_arrived = bool(link.is_driven[0]) and head.is_settled()
        message = "; ".join([status.message, *(fault.message for fault in faults.values())])
        if status.level == Level.ERROR:
            raise HefesError(message.removesuffix(". It will be tried again"))
        if status not in (self._status, CONNECTING, CONNECTED):
            print(f"warning: {message}", flush=True)
        self._status = status
        return has_arrived


def _read_lines(typed: "queue.Queue[str]") -> None:
    # Unbuffered, since a daemon thread that holds sys.stdin's lock aborts the interpreter at exit.
    for line in open(sys.stdin.fileno(), "rb", buffering=0, closefd=False):  # noqa: SIM115
        typed.put(line.decode(errors="replace"))
    typed.put("q")
