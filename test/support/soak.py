"""A seeded load on every way into a running face, and what its processes hold meanwhile."""

import math
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from std_msgs.msg import String

from hefes_ros import action, msg, srv
from hefes_ros.facs.channels import STANDARD
from hefes_ros.ros import qos
from hefes_ros.ros.action_client import LockedActionClient
from support.graph import wait_until
from support.processes import node_processes

_EMOTIONS = ("happiness", "sadness", "anger", "fear", "surprise", "disgust", "6+12C", "L14B+4")
_TOPICS = {
    "request": msg.MotionRequest,
    "affect": msg.Affect,
    "look_at": PointStamped,
    "gesture": String,
    "blendshapes": msg.ActionUnits,
    "speech/visemes": msg.Visemes,
    "speech/audio": msg.Audio,
    "jog": msg.Jog,
}


class Load:
    """Sources, channel lists and texts are often new, so that whatever is kept by them would grow."""

    def __init__(self, graph):
        self._rng, self._rounds = random.Random(0), 0
        self.sent, self.events = 0, Counter()
        self._topics = {name: graph.publisher(kind, name, qos.COMMANDS) for name, kind in _TOPICS.items()}
        self._save = graph.node.create_client(srv.SaveExpression, "save_expression")
        self._say, self._play = (
            LockedActionClient(graph.node, *each) for each in ((action.Say, "say"), (action.Play, "play"))
        )
        graph.node.create_subscription(msg.MotionEvent, "events", self._count, qos.COMMANDS_IN)
        wait_until(lambda: self._topics["request"].publish(msg.MotionRequest(source="probe")) or self.events["probe"])

    @property
    def unanswered(self):
        return self.sent - self.events[msg.MotionEvent.ACCEPTED] - self.events[msg.MotionEvent.REFUSED]

    @property
    def unfinished(self):
        return self.events[msg.MotionEvent.ACCEPTED] - self.events[msg.MotionEvent.FINISHED]

    def round(self):
        self._rounds += 1
        number, rng = self._rounds, self._rng
        self._request(number)
        if number % 400 < 100:
            point = Point(x=1.0, y=math.sin(number / 30), z=0.1)
            self._topics["look_at"].publish(PointStamped(point=point))
        elif number % 400 < 200:
            frame = msg.ActionUnits(names=["jawOpen", "mouthSmileLeft"], values=[rng.random(), rng.random()])
            frame.header.frame_id = f"person_{number // 400}"
            self._topics["blendshapes"].publish(frame)
        elif number % 400 < 230:
            samples = (8000 * np.sin(np.arange(320) * rng.random())).astype(int).tolist()
            self._topics["speech/audio"].publish(msg.Audio(sample_rate=16000, samples=samples))
        if number % 20 == 0:
            point = {"valence": rng.uniform(-1, 1), "arousal": rng.uniform(-1, 1)}
            self._topics["affect"].publish(msg.Affect(source=f"mood_{number}", hold=2.0, **point))
        if number % 50 == 0:
            self._now_and_then(number // 50)

    def _request(self, number):
        rng, names = self._rng, self._rng.sample(STANDARD.names, self._rng.randint(1, 6))
        source = f"load/{number if number % 4 == 0 else rng.randrange(20)}"
        request = msg.MotionRequest(source=source, id=number, priority=rng.randrange(256), mode=rng.randrange(3))
        request.hold = rng.uniform(0, 2)
        if number % 3 == 0:
            request.expression = rng.choice(_EMOTIONS) if number % 30 else f"misspelt_{number}"
        else:
            request.names, request.times = names, [0.0, 0.3, 0.8] if number % 3 == 1 else []
            request.values = [rng.random() for _ in range(len(names) * max(len(request.times), 1))]
        self._topics["request"].publish(request)
        self.sent += 1

    def _now_and_then(self, number):
        rng, turn = self._rng, number % 12
        if turn in (0, 6):
            self._topics["gesture"].publish(String(data=rng.choice(("nod", "shake", "tilt"))))
        elif turn == 2:
            visemes = msg.Visemes(alphabet="oculus", symbols=["PP", "aa", "oh"], times=[0.0, 0.2, 0.5])
            self._topics["speech/visemes"].publish(visemes)
        elif turn == 4:
            self._say.send_goal_async(action.Say.Goal(text=f"This is number {number}.", interrupt=True))
        elif turn == 7:
            timeline = f"version: 1\ntracks: {{t{number}: [{{at: 0, expression: {rng.choice(_EMOTIONS)}, hold: 1}}]}}"
            self._play.send_goal_async(action.Play.Goal(timeline=timeline, source=f"story_{number}"))
        elif turn == 9:
            expression = msg.Expression(name="mine", names=["AU18"], values=[rng.random()], valence=rng.random())
            self._save.call_async(srv.SaveExpression.Request(expression=expression, overwrite=True))
        elif turn == 11:
            self._topics["jog"].publish(msg.Jog(names=["jaw"], positions=[rng.uniform(1200, 1900)], hold=0.5))

    def _count(self, event):
        if event.source.startswith("load/") or event.source == "probe":
            self.events["probe" if event.source == "probe" else event.kind] += 1


class Holdings(NamedTuple):
    megabytes: float  # anonymous memory: shared libraries and DDS's fixed segments only get paged in
    files: int
    threads: int


def holdings(pipeline):
    """By the first node of each process."""
    found = {}
    for nodes, child in node_processes(pipeline).items():
        status = dict(line.split(":", 1) for line in Path(f"/proc/{child.pid}/status").read_text().splitlines())
        kilobytes = sum(int(status[name].split()[0]) for name in ("RssAnon", "VmSwap"))
        found[nodes[0]] = Holdings(kilobytes / 1024, child.num_fds(), child.num_threads())
    return found
