"""Shows the action units on a servo head."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from lifecycle_msgs.srv import ChangeState
from rclpy.lifecycle import LifecycleNode, State, TransitionCallbackReturn
from std_msgs.msg import Bool, Empty
from std_srvs.srv import Trigger

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import MEGABYTE, read_bytes, typed_path
from hefes_ros.base.settings import setting
from hefes_ros.msg import ActionUnits, Jog
from hefes_ros.robot.boards.choice import protocol_for, wire_shortfall
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.drivers import DRIVERS
from hefes_ros.robot.emulators.head import EmulatedHead
from hefes_ros.robot.head import Head, HeadSettings
from hefes_ros.robot.memory import EstopLatch, LastPositions
from hefes_ros.robot.parts import Line
from hefes_ros.robot.port import NoPort, Port
from hefes_ros.robot.runner import Runner, hardware_port
from hefes_ros.ros import qos
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.servo_joints import ControllerPort
from hefes_ros.ros.servo_reports import Outlets, Reporter
from hefes_ros.ros.waking import waker

_JOG_DEPTH = 32
_NEAR_ENOUGH = 0.8  # of the frame rate; a wire that carries this much is worth a note, not a warning


@dataclass(frozen=True)
class Parameters(HeadSettings):
    calibration: str = setting("", "The head's calibration file. There is no default.")
    driver: str = setting("", "Puts every servo on one board of this kind.", choices=("", *DRIVERS))
    port: str = setting("", "The board's port, in place of the calibration's. None is ever guessed.")
    baud: int = setting(0, "The baud rate, in place of the calibration's; 0 keeps that.", between=(0, 12_000_000))
    emulate: bool = setting(False, "Drives emulated boards, and never opens the calibration's ports.")
    autostart: bool = setting(True, "Configures and activates the node at once.")


class ServoDisplay(LifecycleNode):
    """Configuring opens the ports; only activating switches the servos on."""

    def __init__(self) -> None:
        super().__init__("servo_display")
        self._settings = declare(self, Parameters)
        self._runner: Runner | None = None
        self._resources = ExitStack()
        self._failure: Exception | None = None
        self._latch = EstopLatch(self.get_fully_qualified_name(), self._settings.emulate)
        self._estop_reason = self._latch.reason()
        self._estop_lock = threading.RLock()
        self._outlets = Outlets(self)
        self._estopped = self.create_publisher(Bool, "estopped", qos.LATCHED)
        self._estopped.publish(Bool(data=bool(self._estop_reason)))
        self.create_subscription(ActionUnits, "action_units", self._on_action_units, qos.STREAM_IN)
        self.create_subscription(Jog, "jog", self._on_jog, _JOG_DEPTH)
        if self._settings.heartbeat_timeout:
            self.create_subscription(Empty, "heartbeat", self._on_heartbeat, qos.STREAM_IN)
        for name, act in (("estop", self._estop), ("estop_reset", self._reset), ("reboot_servos", self._reboot)):
            self.create_service(Trigger, name, _as_service(act))
        self._on_thread_failure = waker(self, self._raise_thread_failure)
        self._survive_invalid_transitions()
        if self._settings.autostart:
            self.trigger_configure()
            if self._failure:
                raise self._failure
            self.trigger_activate()

    def on_configure(self, state: State) -> TransitionCallbackReturn:
        if self._runner and self._runner.carry_on():  # it is still parking, and waiting here would hold an estop up
            return self._configure_while_parking(self._runner)
        self._wait_until_parked()
        try:
            self._start(self._read_calibration())
        except Exception as error:  # rclpy would swallow it unseen
            self._resources.close()
            self._failure = error
            if not self._settings.autostart or self.executor:
                self.get_logger().error(str(error))
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        with self._running().changing():
            self._running().head.activate()
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: State) -> TransitionCallbackReturn:
        # Parking goes on in the background, since waiting for it here would hold an estop up.
        with self._running().changing():
            self._running().head.park()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: State) -> TransitionCallbackReturn:
        if self._runner:
            self._runner.finish()
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_error = on_cleanup

    def close(self) -> None:
        """Parks the head, and answers `estop` meanwhile."""
        if self._runner:
            self._runner.finish()
            while self.executor and not self._runner.wait(0.0):
                self.executor.spin_once(timeout_sec=0.02)
        self._wait_until_parked()

    def _configure_while_parking(self, runner: Runner) -> TransitionCallbackReturn:
        with suppress(HefesError):
            if read_bytes(typed_path(self._settings.calibration), MEGABYTE) == self._calibration_text:
                return TransitionCallbackReturn.SUCCESS
        runner.finish()
        self.get_logger().error("the calibration has changed, but the head is still parking; configure again shortly")
        return TransitionCallbackReturn.FAILURE

    def _read_calibration(self) -> Calibration:
        settings = self._settings
        if not settings.calibration:
            raise HefesError("servo_display needs the parameter `calibration`; `hefes calibrate new` starts a file")
        self._calibration_text = read_bytes(typed_path(settings.calibration), MEGABYTE)
        calibration = read_calibration(typed_path(settings.calibration))
        if settings.emulate:
            emulated = self._resources.enter_context(
                EmulatedHead(calibration.rewired(settings.driver, "", settings.baud))
            )
            self._port_for: Callable[[Line], Port] = emulated.port_for
            self.get_logger().info("the boards are emulated, so no real servo will move")
            return emulated.calibration()
        calibration = calibration.rewired(settings.driver, settings.port, settings.baud)
        calibration.require_ports()
        self._port_for = self._real_port
        return calibration

    def _real_port(self, line: Line) -> Port:
        if not line.board.topic:
            return NoPort() if line.board.driver.is_ros else hardware_port(line)
        port = ControllerPort(self, line, 1.0 / self._settings.rate)
        self._resources.callback(port.destroy)
        return port

    def _start(self, calibration: Calibration) -> None:
        for line in calibration.lines:
            shortfall = wire_shortfall(line, self._settings.rate)
            if protocol_for(line).frames_per_second() < self._settings.rate * _NEAR_ENOUGH:
                self.get_logger().warning(f"board {line.name}: {shortfall}")
            elif shortfall:
                self.get_logger().info(f"board {line.name}: {shortfall}")
        memory = None if self._settings.emulate else LastPositions(calibration)
        head = Head(calibration, self._port_for, self._settings, memory.load() if memory else None)
        if self._estop_reason:
            head.estop(self._estop_reason)

        def after_step() -> None:
            if head.estop_reason != self._estop_reason:
                self._adopt_stop_of(head)
            reporter.report()

        runner = Runner(head, after_step, self._on_thread_failure)
        reporter = Reporter(self, self._outlets, runner, memory)
        self._runner = runner
        runner.start()

    def _wait_until_parked(self) -> None:
        if self._runner:
            self._runner.wait()
        self._runner = None
        self._resources.close()

    def _running(self) -> Runner:
        if self._runner is None:
            raise HefesError("the node is not configured")
        return self._runner

    def _on_action_units(self, message: ActionUnits) -> None:
        if self._runner:
            try:
                self._runner.command(message.names, message.values)
            except HefesError as error:
                self.get_logger().warning(f"a frame of action units was ignored: {error}", throttle_duration_sec=5.0)

    def _on_jog(self, message: Jog) -> None:
        try:
            with self._running().changing() as now:
                self._running().head.jog(message.names, message.positions, message.hold, now)
        except HefesError as error:
            self.get_logger().warning(f"a jog was refused: {error}", throttle_duration_sec=1.0)

    def _on_heartbeat(self, _: Empty) -> None:
        if self._runner:
            with self._runner.changing() as now:
                self._runner.head.heartbeat(now)

    def _estop(self, reason: str = "the estop service was called") -> str:
        if self._runner:
            with self._runner.changing():
                self._runner.head.estop(reason)
        with self._estop_lock:
            self._estop_reason = self._runner.head.estop_reason if self._runner else self._estop_reason or reason
            self._estopped.publish(Bool(data=True))
            try:
                self._latch.set(self._estop_reason)
            except HefesError as error:
                self.get_logger().error(warning := f"stopped, but a restart of the node would end the stop: {error}")
                return warning
        return "stopped until estop_reset"

    def _adopt_stop_of(self, head: Head) -> None:
        """The head stops by itself when the heartbeat does."""
        with self._estop_lock:
            if head.estop_reason and not self._estop_reason:
                self._estop(head.estop_reason)

    def _reset(self) -> str:
        with self._estop_lock:
            if not self._estop_reason:
                return "there was no stop"
            if self._runner:
                with self._runner.changing() as now:
                    self._runner.head.check_heartbeat(now)
            self._latch.clear()
            if self._runner:
                with self._runner.changing():
                    self._runner.head.reset_estop()
            self._estop_reason = ""
            self._estopped.publish(Bool(data=False))
        return "the servos start again gently"

    def _reboot(self) -> str:
        with self._running().changing():
            if self._estop_reason:
                raise HefesError("the emergency stop is on")
            names = [name for link in self._running().head.links for name in link.reboot_faulty()]
        return f"rebooting {', '.join(names)}" if names else "no servo that can be rebooted has a fault"

    def _raise_thread_failure(self) -> None:
        """A node whose safety thread has died must not look alive."""
        if self._runner and self._runner.failure:
            raise self._runner.failure

    def _survive_invalid_transitions(self) -> None:
        """rclpy lets a request for a transition that the present state lacks kill the process."""
        service = next(service for service in self.services if service.srv_type is ChangeState)
        change_state = service.callback

        def guarded(request: ChangeState.Request, response: ChangeState.Response) -> ChangeState.Response:
            try:
                return change_state(request, response)
            except RuntimeError as error:
                self.get_logger().warning(f"a lifecycle transition was refused: {error}")
                return ChangeState.Response(success=False)

        service.callback = guarded


def _as_service(act: Callable[[], str]) -> Callable[[Trigger.Request, Trigger.Response], Trigger.Response]:
    def serve(_: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        try:
            return Trigger.Response(success=True, message=act())
        except HefesError as error:
            return Trigger.Response(success=False, message=str(error))

    return serve


def create() -> ServoDisplay:
    return ServoDisplay()
