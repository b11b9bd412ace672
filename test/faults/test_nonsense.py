"""Every topic, service and action of a running face is flooded with malformed input."""

import os
import random
import time

from geometry_msgs.msg import PointStamped
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Joy
from std_msgs.msg import String
from support.graph import wait_until
from support.nonsense import nonsense
from support.robot_face import RobotFace

from hefes_ros import action, msg, srv
from hefes_ros.client import Face
from hefes_ros.ros import qos
from hefes_ros.ros.action_client import LockedActionClient

ROUNDS = 5000 if os.environ.get("HEFES_LONG_TESTS") else 300
TOPICS = {
    "request": msg.MotionRequest,
    "affect": msg.Affect,
    "joy": Joy,
    "look_at": PointStamped,
    "gesture": String,
    "speech/visemes": msg.Visemes,
    "speech/audio": msg.Audio,
    "blendshapes": msg.ActionUnits,
    "jog": msg.Jog,
    "action_units": msg.ActionUnits,
    "library": msg.Library,
    "arbitration": msg.Arbitration,
}
SERVICES = {
    "submit": srv.Submit,
    "morph": srv.Morph,
    "get_expression": srv.GetExpression,
    "save_expression": srv.SaveExpression,
    "delete_expression": srv.DeleteExpression,
    "control_playback": srv.ControlPlayback,
}
ACTIONS = {"say": action.Say, "play": action.Play}


def publishers(graph):
    latched = ("library", "arbitration")
    return {
        topic: graph.publisher(kind, topic, qos.LATCHED if topic in latched else qos.COMMANDS)
        for topic, kind in TOPICS.items()
    }


def still_works(robot):
    with Face(robot.graph.namespace, timeout=40) as face:
        face.cancel("*")
        face.feel(0.2, 0.2)
        face.set({"AU26": 0.5, "AU27": 0}, priority=255)
        robot.graph.publisher(msg.Jog, "jog", qos.COMMANDS).publish(msg.Jog(names=["jaw"], positions=[1220], hold=0.0))
        robot.servos.wait_for("jaw", AU26=0.5)
    return robot.is_unharmed()


def test_senseless_values_kill_no_node_and_move_no_servo_past_a_limit(graph, servos):
    robot, rng = RobotFace(graph, servos), random.Random(1)
    topics = publishers(graph)
    for name, kind in SERVICES.items():
        graph.call(kind, name)
    clients = {client.srv_name: client for client in graph.node.clients}
    goals = {name: LockedActionClient(graph.node, kind, name) for name, kind in ACTIONS.items()}
    wait_until(lambda: all(goal.server_is_ready() for goal in goals.values()))
    for number in range(ROUNDS):
        for topic, kind in TOPICS.items():
            topics[topic].publish(nonsense(kind, rng))
        answers = [clients[name].call_async(nonsense(kind.Request, rng)) for name, kind in SERVICES.items()]
        if number % 3 == 0:
            for name, kind in ACTIONS.items():
                goals[name].send_goal_async(nonsense(kind.Goal, rng))
        wait_until(lambda answers=answers: not robot.is_unharmed() or all(answer.done() for answer in answers))
        assert robot.is_unharmed()
    assert still_works(robot)


def test_damaged_bytes_kill_no_node(graph, servos):
    """Such as text that is not UTF-8, which a C++ sender can publish, or a message of an older definition."""
    robot, rng = RobotFace(graph, servos), random.Random(2)
    topics = publishers(graph)
    for _ in range(ROUNDS // 3):
        for topic, kind in TOPICS.items():
            content = serialize_message(nonsense(kind, rng))
            topics[topic].publish(content.replace(b"AU", b"\xff\xc0").replace("ü".encode(), b"\xfc\xfc"))
            topics[topic].publish(content[: rng.randrange(4, len(content) + 1)])
        time.sleep(0.02)
    assert still_works(robot)
