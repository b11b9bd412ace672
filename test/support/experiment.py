"""Simulated studies: the real session in simulated time, with a robot and pages whose delays and clocks are known."""

import asyncio
import contextlib
import csv
import heapq
import itertools
import json
import random
import re
import threading
import time
from urllib.parse import urlsplit

import numpy as np

from hefes_ros.base.files import config_file
from hefes_ros.experiment.desk import Desk
from hefes_ros.experiment.displays import Displays
from hefes_ros.experiment.session import Session
from hefes_ros.experiment.setup import Setup
from hefes_ros.robot.inverse import ServoPose
from support.graph import wait_until

EXAMPLE = str(config_file("robots/example.yaml"))
ROBOT_LAG_S, DRAWING_S, WIRE_S = 0.1, 0.06, 0.02
PAGE_EPOCH = {"operator": 1_799_990_000.0, "participant": 1_799_999_123.456}

HEAD = """
seed: 7
simulated: true
participants: {a: [S01, S02], b: [S03]}
questions:
  which: {text: Which one, choice: [happiness, anger, fear]}
  quick: {text: Quickly, choice: [happiness, anger, fear], timeout: 1}
  strength: {text: How strong, rating: [-2, 2]}
  copy: {text: Was it imitated, score: [correct, wrong]}
timing: {gap: 0.2, attack: 0.5, release: 0.3}
"""


def protocol_file(folder, phase, head=HEAD):
    (folder / "protocol.yaml").write_text(f"{head}\nphases:\n  test: {{{phase}}}\n")
    return folder / "protocol.yaml"


def rows_in(folder):
    with (folder / "trials.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def links_of(process):
    process.wait_for_output("participant's page:")
    return dict(re.findall(r"The (\w+)'s page: (\S+)", process.output))


def start_experiment(graph, protocol, *options):
    ports = ("--operator-port", 0, "--participant-port", 0)
    where = ("--results", graph.folder / "results", "--namespace", graph.namespace)
    return graph.start("experiment", protocol, *where, *ports, *options)


class Socket:
    """A page's WebSocket to a real server, without the browser."""

    def __init__(self, link, headers=None):
        self.view, self.told, self.is_closed = {}, [], False
        self._thread = threading.Thread(target=asyncio.run, args=(self._run(urlsplit(link), headers),), daemon=True)
        self._thread.start()
        wait_until(lambda: self.view or self.is_closed, "the first view")

    def send(self, kind, **fields):
        message = {"type": kind, "at": 1000 * time.monotonic(), **fields}
        asyncio.run_coroutine_threadsafe(self._peer.send_json(message), self._loop)

    def go(self):
        """Presses until a trial runs, since a problem that is just ending may still refuse it."""
        wait_until(lambda: self.view["state"] == "waiting", "the last trial to end")
        wait_until(lambda: self.view.get("stage") or self.send("go", trial=self.view["trial"]["number"]), "a trial")

    def answer(self, place=0):
        question = wait_until(lambda: self.view["question"], "a question")
        self.send("shown", cue=question["cue"])
        self.send("answer", cue=question["cue"], place=place)
        wait_until(lambda: self.view["question"] != question, "the answer to be taken")

    async def _run(self, link, headers):
        import aiohttp

        self._loop, address = asyncio.get_running_loop(), f"http://{link.netloc}/link?{link.query}&key={link.fragment}"
        with contextlib.suppress(aiohttp.ClientError, ConnectionError):
            async with aiohttp.ClientSession() as client, client.ws_connect(address, headers=headers) as self._peer:
                self.send("status", visible=True, head="")
                async for received in self._peer:
                    if (message := json.loads(received.data))["type"] == "ping":
                        self.send("pong", sent=message["sent"])
                    else:
                        self.told.append(message)
                        self.view = message if message["type"] == "view" else self.view
        self.is_closed = True


class Simulation:
    def __init__(self, protocol, results, calibration=EXAMPLE, step_s=0.01):
        self.setup = Setup.read(str(protocol), str(calibration))
        self.study = self.setup.open_study(str(results), True)
        self.setup.begin_run(self.study, {})
        self.calibration, self.events, self.step_s = self.setup.calibration, [], step_s
        displays = Displays(self.calibration, ServoPose(self.calibration).pose)
        self.session = Session(self.setup.protocol, self.study, displays, self.events.append)
        self.desk = Desk(self.session, self._receive)
        self.now, self._due, self._serial = 1_800_000_000.0, [], itertools.count()
        self.views, self.told, self.robot_poses, self.avatar_poses = {}, {"operator": [], "participant": []}, [], []
        self.frozen, self.robot_filter = set(), lambda pose: pose
        for role in PAGE_EPOCH:
            self.open(role)
        self.run(0.3)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.study.close()

    @property
    def rows(self):
        return rows_in(self.study.folder)

    def open(self, role):
        self.desk.opened(role, self.now)
        self.say(role, "status", visible=True, head="")

    def say(self, role, kind, delay=0.0, **fields):
        """The page acts `delay` from now, and its message then crosses the wire."""
        if role not in self.frozen:
            message = {"type": kind, "at": 1000 * (self.now + delay - PAGE_EPOCH[role]), **fields}
            self._later(delay + WIRE_S, lambda at: self.desk.hear(role, message, at))

    def run(self, seconds):
        for _ in range(round(seconds / self.step_s)):
            self._step()

    def until(self, condition):
        for _ in range(round(30 / self.step_s)):
            if condition():
                return
            self._step()
        raise AssertionError(f"gave up at {self.views}")

    def choose(self, code):
        self.say("operator", "choose", code=code)
        self.run(0.2)

    def go(self):
        self.say("operator", "go", trial=self.session.trial.number)
        self.until(lambda: self.session.attempt)

    def answer(self, label, role="participant", after=0.2):
        """Returns the true time of the press."""
        self.until(lambda: self.views[role]["question"])
        self.run(after)
        question, pressed = self.views[role]["question"], self.now
        self.say(role, "answer", cue=question["cue"], place=[each for each, _ in question["options"]].index(label))
        self.until(lambda: self.views[role]["question"] != question)
        return pressed

    def mark(self, after=0.7):
        self.run(after)
        self.say("operator", "mark", cue=self.views["operator"]["prompt"])
        return self.now

    def finish(self):
        self.until(lambda: not self.session.attempt)

    def _later(self, delay, act):
        heapq.heappush(self._due, (self.now + delay, next(self._serial), act))

    def _step(self):
        self.now += self.step_s
        while self._due and self._due[0][0] <= self.now:
            at, _, act = heapq.heappop(self._due)
            act(at)
        for role in PAGE_EPOCH:
            self.say(role, "pong", WIRE_S, sent=self.now)
        if "animation" not in self.frozen:
            self.session.face_held_at = self.now
        self.robot_poses.append(pose := self.desk.step(self.now))
        shown, names = self.robot_filter(pose), self.calibration.channels.names
        for topic in () if "robot" in self.frozen else self.session.displays.robot:
            frame = self.calibration.duty_us(shown) if topic == "servo_duty" else dict(zip(names, shown, strict=True))
            self._later(ROBOT_LAG_S, lambda at, t=topic, f=frame: self.session.take_robot_frame(t, f, f.values(), at))

    def _receive(self, role, message):
        self.told[role].append(message)
        if message["type"] == "pose":
            self.avatar_poses.append(message["pose"])
            self.say(role, "drawn", DRAWING_S, serial=message["serial"])
        elif message["type"] == "view":
            self.views[role] = message
            for cue in filter(None, (message.get("prompt"), (message["question"] or {}).get("cue"))):
                self.say(role, "shown", DRAWING_S, cue=cue)

    @property
    def robot_moved(self):
        return bool(np.any(self.robot_poses))


def simulated_results(protocol, folder, accuracy, seed=0):
    """Fills a study with drawn answers. `accuracy(trial)` is the chance of a right one."""
    from hefes_ros.experiment.schedule import schedule
    from hefes_ros.experiment.session import facts_of

    setup, chance = Setup.read(str(protocol), EXAMPLE), random.Random(seed)
    assert setup.protocol.design.simulated
    study = setup.open_study(str(folder), True)
    setup.begin_run(study, {})
    for participant in setup.protocol.participants.values():
        for trial in schedule(setup.protocol.design, participant):
            answers = []
            for question in trial.phase.questions:
                options, right = [value for value, _ in question.options], question.right_option(trial.stimulus)
                is_right = right and chance.random() < accuracy(trial)
                response = right if is_right else chance.choice([each for each in options if each != right])
                response = int(response) if question.kind == "rating" else response
                answers.append(
                    {"question": question.name, "kind": question.kind, "by": question.by, "options": "|".join(options)}
                    | {"expected": right, "response": response, "correct": right and response == right}
                    | {"outcome": "answered", "reaction_time": 1 + 2 * chance.random()}
                )
            study.end(study.begin(facts_of(trial)), {"status": "valid", "reason": "", "answers": answers}, {})
    study.close()
