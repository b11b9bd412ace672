"""A spin in C, with the GIL held, stands for the rare one in Fast DDS."""

import signal
import subprocess
import sys

NODES = """
import os, signal
from rclpy.node import Node
from hefes_ros.nodes import animation, synthesis
from hefes_ros.cli.main import main

class Stuck(Node):
    def close(self):
        print("closed", self.get_name(), flush=True)

    def destroy_node(self):
        sum(range(10**15))

def create_last():
    os.kill(os.getpid(), signal.SIGTERM)
    return Stuck("last")

animation.create, synthesis.create = lambda: Stuck("first"), create_last
main()
"""
LIBRARY = """
import time
from hefes_ros.ros.background import BackgroundNode

with BackgroundNode("slow", "/slow") as ros:
    def destroy_slowly(destroy=ros.node.destroy_node):
        end = time.process_time() + 3
        while time.process_time() < end:
            sum(range(10**6))
        destroy()
    ros.node.destroy_node = destroy_slowly
"""


def run(script, *words):
    return subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, timeout=120)


def test_every_node_is_closed_before_a_stuck_process_is_ended():
    ended = run(NODES, "node", "animation", "synthesis")
    assert (ended.returncode, ended.stdout) == (-signal.SIGVTALRM, "closed last\nclosed first\n")


def test_a_command_is_ended_and_a_program_that_uses_the_library_is_not():
    assert run(LIBRARY).returncode == 0
    claimed = f"from hefes_ros.base.stuck import claim_process; claim_process(){LIBRARY}"
    assert run(claimed).returncode == -signal.SIGVTALRM
