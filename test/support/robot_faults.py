"""Random requests through the real arbiter, safety layer and drivers, with faults, judged at the emulators."""

import heapq
import random
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import Mode, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.robot import drivers
from hefes_ros.synthesis.library import Library
from support.boards import Rig
from support.robot import DRIVERS, calibration_of, example, resolution, violations

BOARD_FAULTS = ("unplug", "unplug and power off", "stall", "garbage", "silence", "board reset")
HOST_FAULTS = ("animation killed", "ROS clock jump", "host frozen", "node killed", "estop", "deactivate", "wild input")
RECOVERY_S = 1.0  # after a fault on its line, stopping and starting are not held against a servo's acceleration limit
_BOARDS = {
    "ssc": {"driver": "ssc32"},
    "first": {"driver": "maestro", "port": "chain", "device": 12},
    "second": {"driver": "maestro", "port": "chain", "device": 13, "crc": True},
    "arduino": {"driver": "firmata"},
    "chip": {"driver": "pca9685", "clock": 26.3e6},
}
_BOARDS |= {name: {"driver": name} for name in DRIVERS if all(board["driver"] != name for board in _BOARDS.values())}


def mixed_head():
    """The example's servos dealt out over every kind of board, so that opposing ones are on different lines."""
    content = example()
    content["boards"] = _BOARDS
    limits = {key: content["defaults"].pop(key) for key in ("speed", "acceleration", "dead_band")}
    content["defaults"]["extreme_time"] = 1
    for number, (name, servo) in enumerate(content["servos"].items()):
        board = list(_BOARDS)[number % len(_BOARDS)]
        servo = {
            **limits,
            **servo,
            "board": board,
            "output": 2 + number // len(_BOARDS) * (6 if board == "arduino" else 1),
        }
        if drivers.DRIVERS[_BOARDS[board]["driver"]].positions[1] < 2500:
            servo |= {key: round(servo[key] * 0.4) for key in ("min", "max", "neutral", "speed", "acceleration")}
            servo["curves"] = _scaled(servo["curves"], 0.4)
        if name in ("jaw", "chin", "sneer_left", "neck_nod"):
            servo["release_after"] = 0.5
        content["servos"][name] = servo
    content["servos"]["smile_left"]["speed"] = 800
    return calibration_of(content)


def _scaled(curve, factor):
    if isinstance(curve, dict):
        return {key: _scaled(value, factor) for key, value in curve.items()}
    return curve if isinstance(curve, str) else curve * factor


@dataclass
class Outcome:
    requests: int
    seconds: float
    commands: int
    faults: Counter
    violations: list
    share_judged_for_acceleration: float


class FaultRun:
    def __init__(self, seed, calibration=None):
        self.random = random.Random(seed)
        self.calibration = calibration or mixed_head()
        self.rig = Rig(self.calibration)
        self.expressions = Library().expressions
        self.names = list(self.calibration.channels.names)
        self.arbiter = Arbiter(self.expressions)
        self.clock_offset = 0.0
        self.is_animation_up = True
        self.requests = 0
        self.faults = Counter()
        self.busy_until = defaultdict(float)
        self.upsets = defaultdict(list)  # by line: spans in which frames may be cut off
        self.history = defaultdict(list)
        self.agenda, self.serial = [], count()

    def run(self, requests):
        rig, start = self.rig, self.rig.now
        for action in (self.tick, self.request, self.fault):
            self.after(0.5, action)
        while self.requests < requests:
            self.take_next()
        while self.agenda:
            self.take_next(skipping=(self.tick, self.request, self.fault))
        seconds = rig.now - start
        found = self.fails_to_recover()
        self.collect()
        for name, track in self.history.items():
            found += violations(self.calibration, {name: track}, excused=self.upsets[self.line_of(name)])
        found += self.opposition_violations()
        judged = [not self.is_upset(line, t) for line in rig.cables for t in np.linspace(start, start + seconds, 500)]
        commands = sum(map(len, self.history.values()))
        return Outcome(self.requests, seconds, commands, self.faults, found, float(np.mean(judged)))

    def after(self, seconds, action):
        heapq.heappush(self.agenda, (self.rig.now + seconds, next(self.serial), action))

    def take_next(self, skipping=()):
        due, _, action = heapq.heappop(self.agenda)
        self.rig.run(max(0.0, due - self.rig.now))
        if action not in skipping:
            action()

    def collect(self):
        for name, track in self.rig.history().items():
            self.history[name] += track
        for cable in self.rig.cables.values():
            cable.board.log.clear()
            cable.writes.clear()

    def publish(self):
        if self.is_animation_up:
            self.rig.send(self.names, array("f", self.arbiter.frame(self.rig.now + self.clock_offset)))
            self.arbiter.take_events()

    def tick(self):
        self.publish()
        self.after(0.02, self.tick)

    def request(self):
        pick = self.random
        if self.is_animation_up:
            names = pick.sample(self.names, pick.choice([0, 1, 3, 12]))
            times = sorted(pick.uniform(0, 0.5) for _ in range(pick.choice([0, 0, 4]))) if names else []
            values = [pick.choice([0, 1, 1, pick.random(), pick.uniform(-5, 5)]) for _ in names * max(len(times), 1)]
            if values and pick.random() < 0.02:
                values[0] = pick.choice([float("nan"), float("inf"), 1e30])
            request = Request(
                source=f"source{pick.randrange(8)}",
                expression=pick.choice(["", "", "12+15", "43", "nonsense", *self.expressions]),
                names=names,
                values=values,
                times=times,
                priority=pick.randrange(256),
                mode=pick.choice([Mode.OVERRIDE, Mode.OVERRIDE, Mode.OVERRIDE, Mode.ADD, Mode.BLEND, Mode.CANCEL]),
                intensity=pick.choice([1, 1, 1, 0.3, 4]),
                attack=pick.choice([0, 0, 0.05, 0.3]),
                hold=pick.choice([-1, 0, 0.1, 1]),
                release=pick.choice([0, 0.3]),
            )
            self.arbiter.submit(request, self.rig.now + self.clock_offset)
            self.requests += 1
            self.publish()
        self.after(pick.uniform(0.3, 2.0) if pick.random() < 0.004 else pick.expovariate(150), self.request)

    def fault(self):
        self.collect()
        kind = self.random.choice(BOARD_FAULTS * 3 + HOST_FAULTS)
        line = self.random.choice(list(self.rig.cables)) if kind in BOARD_FAULTS else "host"
        seconds = self.random.choice([0.03, 0.08, 0.2, 0.6, 1.5, 3.0])
        if self.rig.now > self.busy_until[line]:
            self.faults[kind] += 1
            self.busy_until[line] = self.rig.now + seconds
            if kind in BOARD_FAULTS:
                self.board_fault(kind, line, seconds)
            else:
                self.host_fault(kind, seconds)
        self.after(self.random.expovariate(1.0), self.fault)

    def upset(self, lines, seconds):
        for line in lines:
            self.upsets[line].append((self.rig.now - 0.05, self.rig.now + seconds))

    def board_fault(self, kind, line, seconds):
        cable = self.rig.cables[line]
        self.upset([line], seconds + RECOVERY_S)
        if kind.startswith("unplug"):
            cable.unplug()
            self.after(seconds, lambda: setattr(cable, "is_plugged", True))
        if kind in ("unplug and power off", "board reset"):
            cable.reset_board()
        elif kind == "stall":
            cable.is_stalled = True
            self.after(seconds, cable.resume)
        elif kind != "unplug":
            switch = "is_garbling" if kind == "garbage" else "is_mute"
            setattr(cable, switch, True)
            self.after(seconds, lambda: setattr(cable, switch, False))

    def host_fault(self, kind, seconds):
        rig, pick = self.rig, self.random
        if kind == "animation killed":
            self.arbiter, self.is_animation_up = Arbiter(self.expressions), False
            self.after(seconds, lambda: setattr(self, "is_animation_up", True))
        elif kind == "ROS clock jump":
            jump = pick.choice([-50.0, -1.0, 1.0, 3600.0])
            self.clock_offset += jump
            if jump < 0:  # an arbiter's clock must not run backwards
                self.arbiter = Arbiter(self.expressions)
        elif kind == "host frozen":
            self.upset(rig.cables, seconds + 0.1)
            rig.now += seconds
        elif kind == "node killed":
            self.upset(rig.cables, seconds + 0.1)
            last = np.where(np.isnan(rig.head.sent()), rig.head.positions, rig.head.sent())
            rig.head.close()
            rig.now += seconds
            rig.restart(last_positions=last, estop_action=pick.choice(["freeze", "release"]))
        elif kind == "estop":
            self.upset(rig.cables, 0.1)
            rig.head.estop("a test")
            self.after(seconds, rig.head.reset_estop)
        elif kind == "deactivate":
            rig.head.park()
            self.after(seconds, rig.head.activate)
        else:
            self.wild_input(seconds)

    def wild_input(self, seconds):
        """Past the arbiter, as another publisher could."""
        pick, rig = self.random, self.rig
        servos = pick.sample(list(self.calibration.index), 8)
        rig.head.jog(servos, [pick.choice([-1e9, 0, 1500, 1e9]) for _ in servos], seconds, rig.now)
        for bad in (float("nan"), float("inf"), 3e38, -3e38):
            try:
                rig.send(self.names, [pick.choice([bad, 1.0]) for _ in self.names])
            except HefesError:
                assert not np.isfinite(bad)

    def fails_to_recover(self):
        """A layer that had simply stopped moving would break no limit."""
        pose = self.calibration.channels.pose({"AU12": 0.5, "AU1": 0.4, "AU26": 0.2, "head_yaw": 0.2, "AU43": 0.3})
        self.rig.pose = dict(zip(self.names, pose.tolist(), strict=True))
        shown = self.rig.run(8.0).positions()
        return [
            f"{name} ends at {shown.get(name)}, not at {position}"
            for name, position in self.calibration.positions(pose).items()
            if np.isinf((servo := self.calibration.servo(name)).release_after_s)
            and abs(shown.get(name, 0) - position) > resolution(servo)
        ]

    def line_of(self, name):
        return next(line for line, names in self.rig.names.items() if name in names.values())

    def is_upset(self, line, time):
        return any(start <= time <= end for start, end in self.upsets[line])

    def opposition_violations(self):
        """No servo pulls further while the pair is over its limit, unless its opponent was just switched on there."""
        found = []
        for pair in self.calibration.opposing:
            servos = {name: self.calibration.servo(name) for name in (pair.first, pair.second)}
            efforts, on_since = dict.fromkeys(servos, 0.0), dict.fromkeys(servos)
            events = sorted((entry[0], name, entry[1]) for name in servos for entry in self.history[name] if entry[1])
            offs = [(entry[0], name, None) for name in servos for entry in self.history[name] if not entry[1]]
            for time, name, position in heapq.merge(events, sorted(offs), key=lambda event: event[0]):
                if position is None:
                    on_since[name] = None
                    continue
                before, efforts[name] = efforts[name], servos[name].effort(position)
                on_since[name] = on_since[name] or time
                is_running = all(since and time - since > 0.1 for since in on_since.values())
                if is_running and efforts[name] > before and sum(efforts.values()) > pair.limit + 0.015:
                    found.append(f"{name} pulls against its opponent at {time:.3f} s")
        return found
