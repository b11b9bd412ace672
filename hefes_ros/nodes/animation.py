"""Arbitrates motion requests into one stream of action units."""

import math
import time
import uuid
from dataclasses import dataclass
from functools import partial

from rclpy.node import Node

from hefes_ros import msg, srv
from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.clock import MotionClock
from hefes_ros.animation.handover import Handover
from hefes_ros.animation.motion import MAX_SOURCE_LENGTH
from hefes_ros.animation.ownership import Standing
from hefes_ros.animation.request import ANONYMOUS, Event, EventKind, Mode
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import setting
from hefes_ros.ros import qos
from hefes_ros.ros.commands import take_in_batches
from hefes_ros.ros.conversions import NANOSECONDS, float32s, from_stamp, request_from_message
from hefes_ros.ros.events import EventPublisher
from hefes_ros.ros.kept import KeptPublisher
from hefes_ros.ros.library import FaceParameters, follow_library
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.time_gate import TimeGate

_EXTRA_FRAME_BURST = 4


@dataclass(frozen=True)
class Parameters(FaceParameters):
    rate: float = setting(50.0, "Frames a second. The paper's is 25.", between=(1, 500), live=True)
    max_extra_rate: float = setting(
        200.0, "Most frames a second that go out at once because a request arrived.", between=(0, 1000), live=True
    )


class AnimationNode(Node):
    def __init__(self) -> None:
        super().__init__("animation")
        self._settings = declare(self, Parameters, self._on_settings)
        self._arbiter = Arbiter(channels=self._settings.channels())
        self._motion_clock = MotionClock()
        self._gate = TimeGate(self)
        self._run_id = uuid.uuid4().hex
        self._standing: Standing | None = None
        self._extra_frame_due = -math.inf
        self._has_begun = self._has_cancelled = False  # since the last report
        self._frame = msg.ActionUnits(names=list(self._arbiter.channels.names))

        self._handover = Handover(
            f"{self.context.get_domain_id()}{self.get_fully_qualified_name()}", self._arbiter.channels
        )
        if last_frame := self._handover.request(time.time()):
            self._arbiter.submit(last_frame, 0.0)

        self._frames = self.create_publisher(msg.ActionUnits, "action_units", qos.STREAM_OUT)
        self._standings = self.create_publisher(msg.Arbitration, "arbitration", qos.LATCHED)
        self._events = EventPublisher(self)
        self._kept = KeptPublisher(self, self._arbiter, self._run_id)
        follow_library(self, self._settings, self._arbiter.set_library)
        # Senders take an answer from `submit` as proof that `request` is connected too, so `request` comes first.
        take_in_batches(self, msg.MotionRequest, "request", self._judge, self._report)
        self.create_service(srv.Submit, "submit", self._on_submit, qos_profile=qos.COMMANDS)
        self._timer = self.create_timer(1.0 / self._settings.rate, self._on_tick)
        self._on_tick()

    def close(self) -> None:
        self._handover.close()

    def _on_settings(self, settings: Parameters) -> None:
        self._settings = settings
        self._timer.timer_period_ns = round(NANOSECONDS / settings.rate)
        self._timer.reset()

    def _on_submit(self, call: srv.Submit.Request, answer: srv.Submit.Response) -> srv.Submit.Response:
        verdict = self._judge(call.request)
        self._report()
        answer.accepted, answer.message, answer.run_id = verdict.kind != EventKind.REFUSED, verdict.detail, self._run_id
        return answer

    def _judge(self, message: msg.MotionRequest) -> Event:
        return self._put_off(message) if self._gate.is_shut(from_stamp(message.start) != 0) else self._take(message)

    def _put_off(self, message: msg.MotionRequest) -> Event:
        """Its own events follow once the time is known."""
        source = message.source[:MAX_SOURCE_LENGTH] or ANONYMOUS
        try:
            clamped = self._arbiter.check(request_from_message(message, None))
            self._gate.put_off(partial(self._take_late, message), len(message.values))
        except HefesError as error:
            self._events.publish([refusal := Event(EventKind.REFUSED, source, message.id, str(error))])
            return refusal
        return Event(EventKind.ACCEPTED, source, message.id, clamped)

    def _take(self, message: msg.MotionRequest) -> Event:
        now_ns = self.get_clock().now().nanoseconds
        now = self._motion_clock.read(now_ns)
        start_ns = from_stamp(message.start)
        request = request_from_message(message, self._motion_clock.convert(start_ns) if start_ns else None)
        verdict = self._arbiter.submit(request, now)
        self._has_begun |= verdict.kind != EventKind.REFUSED and start_ns <= now_ns
        if request.mode == Mode.CANCEL:
            self._has_cancelled = True
            self._kept.note(self._arbiter.live_requests(verdict.source))  # they have no event until they have faded
        return verdict

    def _take_late(self, message: msg.MotionRequest) -> None:
        self._take(message)
        self._report()

    def _report(self, has_caught_up: bool = True) -> None:
        """While requests queue, an extra frame would only hold them up."""
        if shows_at_once := self._has_begun and has_caught_up and self._allow_extra_frame():
            now_ns = self.get_clock().now().nanoseconds
            self._publish_frame(self._motion_clock.read(now_ns), now_ns)
        self._report_events()
        if shows_at_once and self._has_cancelled:
            self._kept.publish()
        self._has_begun = self._has_cancelled = False

    def _report_events(self) -> None:
        self._events.publish(events := self._arbiter.take_events())
        self._kept.note([(event.source, event.id) for event in events])

    def _allow_extra_frame(self) -> bool:
        if not self._settings.max_extra_rate:
            return False
        now, interval = time.monotonic(), 1.0 / self._settings.max_extra_rate
        if now < self._extra_frame_due - (_EXTRA_FRAME_BURST - 1) * interval:
            return False
        self._extra_frame_due = max(self._extra_frame_due, now) + interval
        return True

    def _on_tick(self) -> None:
        now_ns = self.get_clock().now().nanoseconds
        now = self._motion_clock.read(now_ns)
        self._publish_frame(now, now_ns)
        if (standing := self._arbiter.survey(now)) != self._standing:
            self._standing = standing
            self._standings.publish(self._describe(standing))
        self._report_events()
        self._kept.publish()

    def _publish_frame(self, now: float, now_ns: int) -> None:
        frame = self._frame
        frame.header.stamp.sec, frame.header.stamp.nanosec = divmod(now_ns, NANOSECONDS)
        frame.values = float32s(pose := self._arbiter.frame(now))
        self._frames.publish(frame)
        self._handover.keep(pose, time.time())

    def _describe(self, standing: Standing) -> msg.Arbitration:
        return msg.Arbitration(
            header=self._frame.header,
            run_id=self._run_id,
            names=self._frame.names,
            owners=list(standing.owners),
            sources=[motion.source for motion in standing.live],
            ids=[motion.id for motion in standing.live],
            priorities=[motion.priority for motion in standing.live],
            modes=[motion.mode for motion in standing.live],
            expressions=[motion.expression for motion in standing.live],
            affect=float32s(standing.affect),
        )


create = AnimationNode
