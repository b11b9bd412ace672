"""The mirror node beside the real animation node."""

import re
import socket
from itertools import count

import pytest
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger
from support.graph import wait_until
from support.trackers import OPENFACE_HEADER, livelink_datagram, openface_row

from hefes_ros import msg
from hefes_ros.ros import qos
from hefes_ros.ros.ros4hri_faces import FACES


class Running:
    def __init__(self, graph):
        self.graph = graph
        graph.start_node("animation")
        self.process = graph.start_node("mirror")
        self.frames = graph.record(msg.ActionUnits, "action_units", qos.STREAM_IN)

    def set(self, **values):
        request = SetParameters.Request(
            parameters=[Parameter(*p[:1], value=p[1]).to_parameter_msg() for p in values.items()]
        )
        return " ".join(
            result.reason for result in self.graph.call(SetParameters, "mirror/set_parameters", request).results
        )

    def shows(self, send=lambda: None, **wanted):
        def is_shown():
            send()
            face = dict(zip(self.frames[-1].names, self.frames[-1].values, strict=True)) if self.frames else None
            return face and all(abs(face[name] - value) < 0.005 for name, value in wanted.items())

        wait_until(is_shown, f"the face to show {wanted}")


@pytest.fixture
def running(graph):
    return Running(graph)


def test_blendshapes_calibration_and_loss(running, graph):
    topic = graph.publisher(msg.ActionUnits, "blendshapes", qos.STREAM_OUT)

    def sending(*values):
        return lambda: topic.publish(msg.ActionUnits(names=["mouthSmileLeft", "jawOpen"], values=values))

    assert not graph.call(Trigger, "mirror/calibrate").success
    wait_until(lambda: sending(1.0)() or "unequal lengths" in running.process.output)
    running.shows(sending(0.5, 0.25), AU12L=0.5, AU26=0.25)
    answer = wait_until(lambda: sending(0.5, 0.25)() or ((a := graph.call(Trigger, "mirror/calibrate")).success and a))
    stored = graph.call(GetParameters, "mirror/get_parameters", GetParameters.Request(names=["neutral"]))
    assert answer.message == stored.values[0].string_value == "AU12L=0.5, AU26=0.25"
    assert "did you mean 'mouth'" in running.set(regions="moth", flip=True)
    running.shows(sending(0.75, 0.25), AU12L=0, AU12R=0.5, AU26=0)
    running.shows(AU12R=0)
    assert "listening" not in running.process.output and running.process.stop() == 0


def test_a_log_and_a_phone_are_chosen_while_it_runs(running, tmp_path):
    frames = count()
    assert not running.set(log=str(tmp_path / "log.csv"))
    with (tmp_path / "log.csv").open("w", buffering=1) as log:
        log.write(OPENFACE_HEADER)
        running.shows(lambda: log.write(openface_row(next(frames), AU04_r=4, pose_Ry=0.3)), AU4L=0.8, head_yaw=-0.3)
    running.shows(AU4L=0, head_yaw=0)

    assert not running.set(log="", livelink_port=0, livelink=True).strip()
    found = wait_until(lambda: re.search(r"on 127\.0\.0\.1, UDP port (\d+)", running.process.output))
    address = "127.0.0.1", int(found[1])
    with socket.socket(type=socket.SOCK_DGRAM) as phone:
        running.shows(lambda: phone.sendto(livelink_datagram(eyeBlinkLeft=1.0), address), AU43L=1, AU43R=0)
        running.shows(lambda: phone.sendto(livelink_datagram(), address), AU43L=0)
    assert "not an IP address" in running.set(livelink_address="my phone")
    assert not running.set(enabled=False)


def test_ros4hri_with_the_real_messages(running, graph):
    hri = pytest.importorskip("hri_msgs.msg")
    assert {getattr(hri.Expression, name.upper()) for name in FACES} == set(FACES)
    commands = graph.publisher(hri.Expression, "hri/expression", qos.COMMANDS)
    running.shows(lambda: commands.publish(hri.Expression(expression=hri.Expression.ASLEEP)), AU43L=1)
    commands.publish(hri.Expression(expression="hapy"))
    running.process.wait_for_output("did you mean 'happy'")
    commands.publish(hri.Expression())
    running.shows(AU43L=0)

    units = hri.FacialActionUnits()
    units.intensity[hri.FacialActionUnits.BROW_LOWERER] = 0.5
    direct = graph.publisher(hri.FacialActionUnits, "hri/facs", qos.STREAM_OUT)
    running.shows(lambda: direct.publish(units), AU4L=0.5)
    running.shows(AU4L=0)

    assert not running.set(hri_face="any")
    tracked = graph.publisher(hri.IdsList, "/humans/faces/tracked", qos.STREAM_OUT)
    first = graph.node.create_publisher(hri.FacialActionUnits, "/humans/faces/abcde/facs", qos.STREAM_OUT)
    second = graph.node.create_publisher(hri.Expression, "/humans/faces/fghij/expression", qos.STREAM_OUT)

    def sending(*ids):
        asleep = hri.Expression(expression="asleep")
        return lambda: (tracked.publish(hri.IdsList(ids=list(ids))), first.publish(units), second.publish(asleep))

    running.shows(sending("abcde", "fghij"), AU4L=0.5, AU43L=0)
    running.shows(sending("fghij"), AU4L=0, AU43L=1)
    assert not running.set(hri_face="") and running.process.stop() == 0
