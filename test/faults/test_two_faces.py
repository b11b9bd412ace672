"""Two whole pipelines in one graph."""

from importlib.util import find_spec

from std_msgs.msg import String
from std_srvs.srv import Trigger
from support.graph import Graph, wait_until
from support.robot_face import RobotFace, Servos

from hefes_ros.client import Face
from hefes_ros.ros import qos


def test_each_face_has_its_own_motion_stop_and_studio(graph, servos, tmp_path):
    with Graph(tmp_path) as other_graph, Servos() as other_servos:
        robots = RobotFace(graph, servos), RobotFace(other_graph, other_servos)
        with Face(graph.namespace, timeout=40) as one, Face(other_graph.namespace, timeout=40) as other:
            one.set({"AU26": 1}, source="same", priority=255)
            other.set({"AU26": 0.5}, source="same", priority=255)
            servos.wait_for("jaw", AU26=1)
            other_servos.wait_for("jaw", AU26=0.5)

            assert graph.call(Trigger, "estop").success
            one.cancel("*")
            other.set({"AU26": 0.25}, source="same", priority=255)
            other_servos.wait_for("jaw", AU26=0.25)
            servos.wait_for("jaw", AU26=1)
        assert robots[0].values("AU26").max() == 1 and robots[1].values("AU26").max() == 0.5
        if find_spec("nicegui"):
            addresses = [each.record(String, "studio/address", qos.LATCHED) for each in (graph, other_graph)]
            wait_until(lambda: all(addresses), "both studios")
            assert addresses[0][0].data != addresses[1][0].data
        assert all(robot.is_unharmed() for robot in robots)
        assert other_servos.violations() == []
