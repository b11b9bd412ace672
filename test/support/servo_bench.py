"""The real `servo_display` in a process of its own, on real ptys."""

from itertools import pairwise

from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from std_srvs.srv import Trigger

from hefes_ros.msg import ActionUnits
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.emulators.head import EmulatedHead
from hefes_ros.ros import qos
from support.graph import wait_until
from support.robot import write_calibration

NEUTRAL = {"jaw": 620, "smile": 980, "frown": 700, "neck": 800}


class Bench:
    """A calibration's emulated boards, and a stream of action units."""

    def __init__(self, graph, cleanup):
        self.graph, self.cleanup = graph, cleanup
        self.path = graph.folder / "head.yaml"
        self.pose = None
        self.diagnostics = graph.record(DiagnosticArray, "/diagnostics", 100)
        self._publisher = graph.node.create_publisher(ActionUnits, "action_units", qos.STREAM_OUT)
        graph.node.create_timer(0.02, self._publish)

    def plug_in(self, content):
        self.boards = self.cleanup.enter_context(EmulatedHead(read_calibration(write_calibration(self.path, content))))
        for name, port in self.boards.ports.items():
            content["boards"][name]["port"] = port
        write_calibration(self.path, content)
        return self.boards

    def start(self, **parameters):
        return self.graph.start_node("servo_display", **{"calibration": self.path, **parameters})

    def wait_for(self, **positions):
        wait_until(lambda: positions.items() <= self.boards.positions().items(), f"the servos to be at {positions}")

    def wait_for_status(self, part, text):
        name, seen = f"{self.graph.namespace[1:]}/servo_display: {part}", len(self.diagnostics)
        found = lambda: [s for m in self.diagnostics[seen:] for s in m.status if s.name == name and text in s.message]  # noqa: E731
        return wait_until(found, f"{part} to report {text!r}")[0]

    def track(self, name, since=0.0):
        return [c.position for c in self.boards.log() if c.output == name and c.time > since and c.position]

    def trigger(self, service):
        return self.graph.call(Trigger, service)

    def change_state(self, transition):
        request = ChangeState.Request(transition=Transition(id=getattr(Transition, f"TRANSITION_{transition}")))
        return self.graph.call(ChangeState, "servo_display/change_state", request).success

    def _publish(self):
        if (pose := self.pose) is not None:
            self._publisher.publish(ActionUnits(names=list(pose), values=[float(value) for value in pose.values()]))


def largest_step(track):
    return max(abs(after - before) for before, after in pairwise(track))
