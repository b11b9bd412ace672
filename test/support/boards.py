"""The real safety layer, drivers and emulators, joined by wires in simulated time, with faults to inject."""

import math
import random
from collections import defaultdict

from hefes_ros.robot.emulators.device import SerialLine
from hefes_ros.robot.emulators.head import serial_board_for, servo_names
from hefes_ros.robot.emulators.pca9685 import EmulatedPca9685
from hefes_ros.robot.head import Head, HeadSettings
from hefes_ros.robot.i2c_port import run_transfers
from hefes_ros.robot.port import PortError


class Cable:
    """A port whose faults are those of a USB adapter. A stall is hidden: the buffers swallow what is written."""

    def __init__(self, rig):
        self.rig = rig
        self.is_plugged = True
        self.is_open = self.is_stalled = self.is_mute = self.is_garbling = False
        self.noise = random.Random(1)
        self.writes = []
        self.held = []

    def open(self):
        if not self.is_plugged:
            raise PortError("the port does not exist")
        self.is_open = True
        return True

    def close(self):
        self.is_open = False
        self.held.clear()

    def is_clear(self):
        if not (self.is_plugged and self.is_open):
            raise PortError("the port was lost")
        return True

    def write(self, data):
        self.is_clear()
        self.writes.append((self.rig.now, data))
        self.held.append(data)
        self.flush()

    def read(self):
        self.is_clear()
        replies = b"" if self.is_stalled else self.take_replies()
        if self.is_garbling:
            return (
                self.noise.randbytes(max(0, len(replies) + self.noise.choice([0, 0, 0, 0, 1, -1]))) if replies else b""
            )
        return b"" if self.is_mute else replies

    def flush(self):
        while self.held and not self.is_stalled:
            self.deliver(self.held.pop(0))

    def resume(self):
        self.is_stalled = False
        self.flush()

    def unplug(self):
        self.is_plugged = self.is_open = False
        self.held.clear()
        self.cut()

    def reset_board(self):
        self.cut()
        self.board.reset(self.rig.now)


class SerialCable(Cable):
    def __init__(self, rig, line):
        super().__init__(rig)
        self.board = serial_board_for(line)
        self.wire = SerialLine(self.board, line.board.baud)

    def deliver(self, data):
        self.wire.write(data, self.rig.now)

    def take_replies(self):
        return self.wire.read(self.rig.now)

    def cut(self):
        self.wire.cut(self.rig.now)

    def advance(self):
        self.wire.advance(self.rig.now)


class I2cCable(Cable):
    def __init__(self, rig, line):
        super().__init__(rig)
        self.bus_time = 0.0
        self.replies = b""
        self.board = EmulatedPca9685(line.board.clock_hz, line.board.baud, lambda: self.bus_time, self.wait)

    def wait(self, seconds):
        self.bus_time += seconds

    def is_clear(self):
        return super().is_clear() and not self.held and self.rig.now >= self.bus_time

    def deliver(self, data):
        self.bus_time = max(self.bus_time, self.rig.now)
        self.replies += run_transfers(self.board, data, self.wait)

    def take_replies(self):
        replies, self.replies = (self.replies, b"") if self.rig.now >= self.bus_time else (b"", self.replies)
        return replies

    def cut(self):
        self.replies = b""

    def reset_board(self):
        self.cut()
        self.board.reset(max(self.bus_time, self.rig.now))

    def advance(self):
        pass


class Rig:
    """`pose` is sent at 50 Hz, as animation would, for as long as it is not None."""

    def __init__(self, calibration, active=True, last_positions=None, **settings):
        self.calibration = calibration
        self.now = 100.0
        self.cables = {
            line.name: (I2cCable if line.board.driver.is_i2c else SerialCable)(self, line) for line in calibration.lines
        }
        self.cable = next(iter(self.cables.values()))
        self.names = {line.name: servo_names(line) for line in calibration.lines}
        self.pose = None
        self.restart(active, last_positions, **settings)

    def restart(self, active=True, last_positions=None, **settings):
        """A new process on the same boards."""
        self.head = Head(
            self.calibration, lambda line: self.cables[line.name], HeadSettings(**settings), last_positions
        )
        self.wake = self.next_frame = self.now
        if active:
            self.head.activate()

    def send(self, names, values):
        self.head.command(names, values, self.now)
        self.wake = self.head.step(self.now)

    def run(self, seconds):
        end = self.now + seconds
        self.wake = self.head.step(self.now)
        while (due := min(self.wake, math.inf if self.pose is None else self.next_frame)) < end:
            self.now = max(due, self.now + 1e-5)
            if self.pose is not None and self.now >= self.next_frame:
                self.next_frame = self.now + 0.02
                self.send(list(self.pose), list(self.pose.values()))
            else:
                self.wake = self.head.step(self.now)
        self.now = max(end, self.now)
        for cable in self.cables.values():
            cable.advance()
        return self

    def show(self, seconds=2.0, **pose):
        self.pose = pose
        return self.run(seconds)

    def positions(self):
        """At the emulators."""
        return {
            self.names[line][output]: position
            for line, cable in self.cables.items()
            for output, position in cable.board.outputs.items()
        }

    def history(self, since=-math.inf):
        """For each servo, every (time, position) that its emulator was given."""
        tracks = defaultdict(list)
        for line, cable in self.cables.items():
            for time, output, position in cable.board.log:
                if time >= since:
                    tracks[self.names[line][output]].append((time, position))
        return tracks

    def status(self, number=0):
        return self.head.links[number].health.status()
