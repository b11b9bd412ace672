"""Publishes /clock, a step at a time, and waits for the face's frame of each."""

import threading
import time

from rosgraph_msgs.msg import Clock

from hefes_ros import msg
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import from_stamp, to_stamp
from support.graph import wait_until


class Simulator:
    def __init__(self, graph, start_s, step_s=0.02, readers=9, pause_s=0.004):
        """It waits for `readers` nodes, as many as the robot pipeline has. A step gives them `pause_s` of real time."""
        self._now_ns, self._step_ns, self._pause_s = round(start_s * 1e9), round(step_s * 1e9), pause_s
        self._clock, self._framed = graph.publisher(Clock, "/clock", 10), threading.Event()
        wait_until(lambda: self._clock.get_subscription_count() >= readers, "the nodes to follow /clock")
        graph.node.create_subscription(msg.ActionUnits, "action_units", self._on_frame, qos.STREAM_IN)
        self.run_until(self._framed.is_set)

    @property
    def now_s(self):
        return self._now_ns / 1e9

    def jump(self, seconds):
        self._now_ns += round(seconds * 1e9)

    def step(self):
        self._now_ns += self._step_ns
        self._framed.clear()
        self._clock.publish(Clock(clock=to_stamp(self._now_ns)))
        self._framed.wait(0.25)  # a timer skips the step of a rewind
        time.sleep(self._pause_s)

    def run(self, seconds):
        for _ in range(round(seconds * 1e9 / self._step_ns)):
            self.step()

    def run_until(self, condition, most_s=60):
        deadline_s = self.now_s + most_s
        while not condition():
            assert self.now_s < deadline_s, "gave up in simulated time"
            self.step()

    def _on_frame(self, frame):
        if from_stamp(frame.header.stamp) == self._now_ns:
            self._framed.set()
