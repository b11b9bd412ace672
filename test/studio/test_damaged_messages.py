"""Whatever a page sends, the studio answers it or refuses it, and the face comes to no harm."""

import asyncio
import json
from collections import Counter
from random import Random

import aiohttp
import pytest
from fuzz.mutator import SCALE, mutate_message
from support.graph import wait_until

from hefes_ros.studio.web import MAX_MESSAGE_BYTES

pytestmark = pytest.mark.timeout(300 * SCALE)
_TIMELINE = """
duration: 3
tracks:
  face: [{at: 0, expression: happiness, attack: 0.2, hold: 1}, {at: 1.5, affect: [0.2, 0.4]}]
  brow: [{at: 0, curves: {AU1: {0: 0, 1: 0.5}}}]
"""
_POSE = {"AU12L": 0.5, "head_yaw": 0.1}
_LIVE = (
    {"do": "pad", "point": [0.1, 0.2, 0.3]},
    {"do": "pose", "values": _POSE},
    {"do": "jog", "positions": {"jaw": 1500}},
    {"do": "release", "what": "pad"},
    {"do": "view", "robot": True},
)


def _questions(document):
    return {
        "expressions/surface": {"channel": "AU12", "dominance": 0.5},
        "expressions/resolve": {"text": "6+12C"},
        "expressions/to_servos": {"pose": _POSE},
        "expressions/from_servos": {"positions": {"jaw": 1500}, "likely": _POSE},
        "expressions/save": {"name": "a", "description": "b", "pose": _POSE, "affect": [0.1, 0.2], "overwrite": True},
        "timelines/open": {"name": "greeting.yaml", "example": True},
        "timelines/save": {"name": "mine", "document": document, "revision": ""},
        "timelines/chart": {"document": document, "start": 0, "end": 3},
        "timelines/keys": {"document": document, "channel": "AU1"},
        "timelines/play": {"document": document, "speed": 1, "page": "a", "position": 0.5, "paused": True},
        "timelines/steer": {"command": "seek", "value": 1},
        "expressions/delete": {"name": "a"},
    }


@pytest.fixture
def unharmed(face):
    yield face
    assert [process.output for process in face.graph.processes if "Traceback" in process.output] == []
    assert all(process.popen.poll() is None for process in face.graph.processes)
    assert "Warning" not in face.studio.output


def test_a_damaged_question_is_answered_or_refused(unharmed):
    async def ask_all():
        async with aiohttp.ClientSession() as session:

            async def ask(route, text):
                async with session.post(f"{unharmed.address}api/{route}", data=text.encode()) as answer:
                    assert answer.status in (200, 400), (route, text[:2000])
                    # A browser takes no NaN.
                    return answer.status, json.loads(await answer.text(), parse_constant=pytest.fail)

            _, opened = await ask("timelines/open", json.dumps({"name": "timeline.yaml"}))
            statuses = Counter()
            for route, question in _questions(opened["document"]).items():
                assert (whole := await ask(route, json.dumps(question)))[0] == 200, whole
                for number in range(30 * SCALE):
                    statuses[(await ask(route, mutate_message(question, Random(f"{route} {number}"))))[0]] += 1
            await ask("timelines/stop", "{}")
            return statuses

    unharmed.timelines.mkdir(parents=True, exist_ok=True)
    (unharmed.timelines / "timeline.yaml").write_text(_TIMELINE)
    statuses = asyncio.run(ask_all())
    assert min(statuses[200], statuses[400]) > statuses.total() / 20


def test_damaged_commands_leave_the_socket_open_and_the_face_free(unharmed):
    async def send_all():
        async with aiohttp.ClientSession() as session, session.ws_connect(unharmed.address + "live") as live:
            for number in range(500 * SCALE):
                text = mutate_message(_LIVE[number % len(_LIVE)], Random(number))
                await live.send_str(text[: MAX_MESSAGE_BYTES // 4])
            await live.send_json({"do": "the last"})
            while "the last" not in json.dumps(await live.receive_json()):
                await live.send_json({"do": "next"})

    asyncio.run(send_all())
    wait_until(lambda: not unharmed.sources(), "the face to come free")


def test_each_damaged_pose_gets_a_frame_or_an_error(unharmed):
    async def send_all():
        address = unharmed.address + "head?look"
        async with aiohttp.ClientSession() as session, session.ws_connect(address, max_msg_size=0) as head:
            while (await head.receive()).type is aiohttp.WSMsgType.TEXT:  # until the triangles
                pass
            kinds = Counter()
            for number in range(100 * SCALE):
                text = mutate_message({"names": list(_POSE), "values": list(_POSE.values())}, Random(number))
                await head.send_str(text[: MAX_MESSAGE_BYTES // 4])
                kinds[(await head.receive()).type.name] += 1
            return kinds

    assert asyncio.run(send_all()).keys() == {"BINARY", "TEXT"}
