"""Runs a study: serves the operator's and the participant's pages, presents the stimuli and keeps the results."""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from hefes_ros import msg
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import setting
from hefes_ros.experiment.desk import Desk
from hefes_ros.experiment.displays import Displays
from hefes_ros.experiment.protocol import AVATARS, MATCHED_AVATAR, OPERATOR
from hefes_ros.experiment.session import Event, Session
from hefes_ros.experiment.setup import Setup
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import NANOSECONDS, to_stamp
from hefes_ros.ros.experiment_face import FaceHold
from hefes_ros.ros.experiment_robot import RobotWatch
from hefes_ros.ros.library import FaceParameters
from hefes_ros.ros.parameters import declare
from hefes_ros.studio import require_studio

_RATE = 60.0
_CLOCK_STEP_S = 0.05


@dataclass(frozen=True)
class Parameters(FaceParameters):
    protocol: str = setting("", "The protocol's file, or the name of one that comes with the package.")
    results: str = setting("", "The study's folder. Empty: one under `~/.local/share/hefes/experiments`.")
    emulate: bool = setting(True, "Whether the robot is emulated. No trial runs unless servo_display agrees.")
    head: str = setting("", "The avatar's head, as for avatar_display.")
    operator_host: str = setting("127.0.0.1", "The address of the operator's page.")
    operator_port: int = setting(8643, "Its port; 0 is any free one.", between=(0, 65535))
    participant_host: str = setting("127.0.0.1", "The address of the participant's page.")
    participant_port: int = setting(8644, "Its port; 0 is any free one.", between=(0, 65535))


class ExperimentNode(Node):
    def __init__(self) -> None:
        super().__init__("experiment")
        self._inbox: deque[Callable[[], object]] = deque()  # from the web servers' threads
        self._clock_lead = self._read_clock_lead()
        with ExitStack() as resources:
            self._start(declare(self, Parameters), resources)
            self._resources = resources.pop_all()

    def close(self) -> None:
        self._session.pause("the experiment was stopped", self.now())
        self._face.close()
        self._resources.close()

    def _start(self, parameters: Parameters, resources: ExitStack) -> None:
        require_studio()
        from hefes_ros.robot.inverse import ServoPose
        from hefes_ros.studio.experiment.head import ChosenHead
        from hefes_ros.studio.experiment.server import Pages

        if self.get_parameter("use_sim_time").value:
            raise HefesError("an experiment times people, so it cannot run on simulated time")
        setup = Setup.read(
            parameters.protocol, parameters.calibration, parameters.library, parameters.builtin_expressions
        )
        design, calibration = setup.protocol.design, setup.calibration
        study = setup.open_study(parameters.results, parameters.emulate, parameters.head)
        resources.callback(study.close)
        head = ChosenHead(parameters.head, self.get_logger().info) if design.uses(*AVATARS) else None
        inverse = ServoPose(calibration).pose
        if design.uses(MATCHED_AVATAR):
            inverse(calibration.mapping.neutral)  # loads SciPy now, and not during a stimulus
        self._events = self.create_publisher(msg.StimulusEvent, "stimulus_events", qos.COMMANDS)
        self._session = session = Session(setup.protocol, study, Displays(calibration, inverse), self._publish)
        self._robot = RobotWatch(self, session, setup, self.now)
        self._face = FaceHold(
            self,
            calibration.channels.names,
            on_fault=lambda text: session.set_fault("face", text, self.now()),
            on_held=self._on_held,
        )
        self._pages = Pages(self, study.tokens(), head)
        self._desk = Desk(session, self._pages.send)
        resources.callback(self._pages.close)
        links = self._pages.serve(
            (parameters.operator_host, parameters.operator_port),
            (parameters.participant_host, parameters.participant_port),
        )
        setup.begin_run(study, {"head": head.facts if head else None})
        self.create_timer(1 / _RATE, self._on_tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        # A logger would put the tokens into log files, and by way of /rosout into every bag.
        print(
            f"The robot is {study.robot}. Results go to {study.folder}",
            *(f"The {role}'s page: {link}" for role, link in links.items()),
            sep="\n",
            flush=True,
        )

    def opened(self, role: str) -> None:
        self._inbox.append(partial(self._desk.opened, role, self.now()))

    def closed(self, role: str) -> None:
        self._inbox.append(partial(self._desk.closed, role, self.now()))

    def heard(self, role: str, message: Mapping[str, Any]) -> None:
        if role == OPERATOR and message.get("type") in ("estop", "estop_reset"):
            # At once, since the executor may be busy with the disk.
            (self._robot.stop if message["type"] == "estop" else self._robot.reset)(self._refuse)
        self._inbox.append(partial(self._desk.hear, role, message, self.now()))

    def _refuse(self, text: str) -> None:
        self._pages.send(OPERATOR, {"type": "refusal", "text": text})

    def now(self) -> float:
        return self.get_clock().now().nanoseconds / NANOSECONDS

    def _read_clock_lead(self) -> float:
        """The larger of two readings, since being put aside between the two clocks makes one smaller."""
        return max(self.now() - time.monotonic() for _ in range(2))

    def _on_tick(self) -> None:
        lead, self._clock_lead = self._clock_lead, self._read_clock_lead()
        for _ in range(len(self._inbox)):
            self._inbox.popleft()()
        if abs(lead - self._clock_lead) > _CLOCK_STEP_S:
            self._desk.clock_stepped(self.now())
        self._face.show(self._desk.step(self.now()))

    def _on_held(self, stamp: float, affect: Sequence[float]) -> None:
        self._session.face_held_at = stamp
        self._session.performer.feel(affect)

    def _publish(self, event: Event) -> None:
        facts = {
            key: event.attempt[key] for key in ("participant", "phase", "trial", "attempt", "presenter", "stimulus")
        }
        message = msg.StimulusEvent(kind=int(event.kind), detail=event.detail, **facts)
        message.intensity, message.uncertainty = float(event.attempt["intensity"]), float(event.moment.uncertainty)
        message.header.stamp = to_stamp(round(event.moment.time * NANOSECONDS))
        self._events.publish(message)


create = ExperimentNode
