"""The robot pipeline on an emulated head that outlives its nodes, and what to ask of it after a fault."""

from collections import defaultdict

import numpy as np

from hefes_ros import msg
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.emulators.head import EmulatedHead
from hefes_ros.ros import qos
from support.frames import Frames
from support.graph import wait_until
from support.processes import process_of
from support.robot import EXAMPLE, range_violations, speed_violations

CALIBRATION = read_calibration(EXAMPLE)
SILENT = ("speech.player=", "player.player=")
_READ_LATE_S = 0.25  # the emulator stamps bytes when it gets to read them, which on a busy machine is late


class Servos(EmulatedHead):
    def __init__(self):
        super().__init__(CALIBRATION)
        (self.port,) = self.ports.values()

    def wait_for(self, servo, **pose):
        """Until it has the pulse for that pose; for none, its neutral."""
        goal = CALIBRATION.mapping.unlimited(CALIBRATION.channels.pose(pose))[CALIBRATION.index[servo]]
        wait_until(lambda: abs(self.positions().get(servo, 0) - goal) <= 1, f"{servo} at {goal}")

    def track(self, servo, since=0.0):
        return [(each.time, each.position) for each in self.log() if each.output == servo and each.time >= since]

    def forget(self):
        for pty in self.ptys.values():
            pty.board.log.clear()

    def violations(self):
        tracks, found = defaultdict(list), []
        for time, name, position in self.log():
            tracks[name].append((time, position))
        for name, track in tracks.items():
            servo = CALIBRATION.servo(name)
            found += range_violations(servo, track) + speed_violations(servo, track, _READ_LATE_S)
        return found


class RobotFace:
    def __init__(self, graph, servos, *options, **how):
        self.graph, self.servos = graph, servos
        self.frames = Frames(graph)
        self.standings = graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
        self.process = start_pipeline(graph, servos, *options, **how)
        wait_until(servos.positions, "the first pulses")

    def kill(self, node):
        """Returns once the pipeline has started it again."""
        (killed := process_of(node, self.process)).kill()
        wait_until(lambda: process_of(node, self.process) != killed, f"a new {node}")

    def wait_for_sources(self, *sources):
        wait_until(lambda: self.standings and set(sources) <= set(self.standings[-1].sources), f"{sources} to be live")

    def values(self, channel, since=0):
        """In every frame from that one on."""
        frames = self.frames.messages[since:]
        return np.array([frame.values[frames[0].names.index(channel)] for frame in frames])

    def is_unharmed(self):
        output = self.process.output
        return self.process.popen.poll() is None and "Traceback" not in output and "starting it again" not in output


def start_pipeline(graph, servos, *options, pipeline="robot", settings=(), inside=()):
    overrides = [word for setting in (*SILENT, "studio.port=0", *settings) for word in ("--set", setting)]
    wiring = ("--namespace", graph.namespace, "--calibration", EXAMPLE, "--port", servos.port)
    return graph.start("up", pipeline, *wiring, *options, *overrides, inside=inside)
