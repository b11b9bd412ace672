"""The servos on one host and all else on another, with a cable that is cut and mended."""

import os
import time

from support.graph import hefes
from support.hosts import TwoHosts
from support.robot import EXAMPLE
from support.shared_memory import listens_on_shared_memory

# DDS gives a peer up after 20 s of silence, and must then find it again.
CUTS_S = (0, 45) if os.environ.get("HEFES_LONG_TESTS") else (0,)


def test_the_robot_eases_to_neutral_and_comes_back(graph, servos, monkeypatch):
    for name in ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE", "RMW_FASTRTPS_USE_QOS_FROM_XML"):
        monkeypatch.delenv(name, raising=False)
    with TwoHosts() as hosts:
        monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")  # whose only other host is the second
        nodes = [
            graph.start_node("animation", "morphing", "behavior", inside=hosts.brain.prefix),
            graph.start_node("servo_display", calibration=EXAMPLE, port=servos.port, inside=hosts.robot.prefix),
        ]

        def send(expression):
            options = ("--hold", -1, "--priority", 255, "--namespace", graph.namespace, "--timeout", 40)
            assert hefes("send", expression, *options, inside=hosts.brain.prefix).returncode == 0

        for cut_s in CUTS_S:
            send("26")
            servos.wait_for("jaw", AU26=1)
            hosts.cut()
            cut_at = time.monotonic()
            servos.wait_for("jaw")
            assert len(servos.track("jaw", since=cut_at)) > 3, "it went back in steps"
            send("26C")
            time.sleep(cut_s)
            assert servos.positions()["jaw"] == 1220
            hosts.mend()
            servos.wait_for("jaw", AU26=0.6)
        assert not any(listens_on_shared_memory(node.popen.pid) for node in nodes)
        assert all(node.stop() == 0 and "Traceback" not in node.output for node in nodes)
