import asyncio
import json
import signal
import urllib.request

import aiohttp
import pytest
from playwright.sync_api import expect
from std_msgs.msg import String
from support.browser import until
from support.graph import wait_until

from hefes_ros import action, msg
from hefes_ros.avatar.skin.choice import DEFAULT_RIG
from hefes_ros.ros import qos
from hefes_ros.ros.action_client import LockedActionClient
from hefes_ros.studio.web import Server, new_app


def address_of(graph):
    addresses = graph.record(String, "studio/address", qos.LATCHED)
    return wait_until(lambda: addresses, "the address")[0].data


def test_it_logs_its_link_once_and_keeps_the_token_off_every_topic(graph):
    from rcl_interfaces.msg import Log

    logs = graph.record(Log, "/rosout", qos.LATCHED)
    studio = graph.start_node("studio", port=0, host="127.0.0.2", token="open-sesame")
    address = address_of(graph)
    assert address.startswith("http://127.0.0.2:") and "sesame" not in address
    assert studio.output.count("http://") == 1 and f"{address}?token=open-sesame" in studio.output
    request = urllib.request.Request(address, headers={"Authorization": "Bearer open-sesame"})
    assert b"HEFES studio" in urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()
    assert studio.stop() == 0
    assert not any("sesame" in line.msg for line in logs)


def test_it_takes_a_user_s_muscle_rig_and_tells_a_page_when_that_has_been_broken(graph, tmp_path):
    pytest.importorskip("numba")
    (rig := tmp_path / "mine.yaml").write_bytes(DEFAULT_RIG.read_bytes())
    studio = graph.start_node("studio", port=0, skin=str(rig))
    address = address_of(graph)

    async def first_answer():
        async with aiohttp.ClientSession() as session, session.ws_connect(address + "head") as head:
            while "status" in (answer := await head.receive_json()):
                pass
            return answer

    assert "model" in asyncio.run(first_answer())
    rig.write_text("version: 1\n")
    assert "mine.yaml" in asyncio.run(first_answer())["error"]
    assert studio.stop() == 0 and "Traceback" not in studio.output


def test_a_taken_port_is_explained_and_the_node_lives_on(graph):
    with Server(new_app()) as other:
        studio = graph.start_node("studio", port=other.port)
        assert address_of(graph) == ""
    assert f"port {other.port} on 127.0.0.1 is taken" in studio.output
    assert studio.stop() == 0


def test_without_the_extra_it_says_what_to_install_and_lives_on(graph, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['aiohttp'] = sys.modules['nicegui'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    studio = graph.start_node("studio", port=0)
    assert address_of(graph) == ""
    assert "pip install aiohttp nicegui" in studio.output
    assert studio.stop() == 0


def test_alone_it_says_what_is_missing_answers_bad_commands_and_listens_only_while_a_page_is_open(graph):
    studio = graph.start_node("studio", port=0)
    address = address_of(graph)
    assert not graph.node.count_subscribers("action_units")
    commands = {
        "{": "not JSON",
        '{"do": "pad", "point": [NaN, 0]}': "not JSON",
        '{"do": "pad", "point": [1e999, 0]}': "within -1..1",
        '{"do": "pad", "point": "ab"}': "valence",
        '{"do": "pose", "values": {"AU99": 1}}': "unknown channel",
        '{"do": "jog", "positions": {"jaw": 1}}': "no calibration",
        '{"do": "\\ud800"}': "must be a text",
        '{"do": "dance"}': "unknown command",
    }

    async def visit():
        async with aiohttp.ClientSession() as session, session.ws_connect(address + "live") as live:
            state = await live.receive_json()
            assert state["pose"] is None and not state["robot"]["answers"] and not state["setup"]["servos"]
            for command, cause in commands.items():
                await live.send_str(command)
                state["problem"] = None
                while not state["problem"]:
                    await live.send_json({"do": "next"})
                    state |= await live.receive_json()
                assert cause in state["problem"]["text"]
            await asyncio.to_thread(wait_until, lambda: graph.node.count_subscribers("action_units"))
            expression = {"name": "a", "description": "", "pose": {}}
            async with session.post(address + "api/expressions/save", data=json.dumps(expression)) as answer:
                assert "synthesis does not answer" in (await answer.json())["error"]

    asyncio.run(visit())
    wait_until(lambda: not graph.node.count_subscribers("action_units"))
    assert studio.stop() == 0 and "Traceback" not in studio.output


def test_when_the_studio_dies_the_face_comes_free_and_the_page_waits_for_the_next(graph, open_page):
    graph.start_node("animation")
    studio = graph.start_node("studio", port=0)
    address, frames = address_of(graph), graph.record(msg.ActionUnits, "action_units", qos.STREAM_IN)
    page = open_page(address + "#expressions")
    page.get_by_label("AU1", exact=True).fill("1")
    until(page, lambda: frames and frames[-1].values[0] == 1)
    studio.stop(signal.SIGKILL)
    until(page, lambda: frames[-1].values[0] == 0)
    expect(page.locator("#banner")).to_contain_text("connection to the studio is lost")
    expect(page.locator("#estop .status")).to_have_text("Not connected")
    studio = graph.start_node("studio", port=int(address.split(":")[-1][:-1]))
    expect(page.locator("#banner")).to_be_hidden()
    page.get_by_role("button", name="Show on the face").click()
    until(page, lambda: frames[-1].values[0] == 1)
    assert studio.stop() == 0 and "Traceback" not in studio.output


def test_a_new_studio_ends_the_loop_that_a_killed_one_left(graph):
    graph.start_node("animation", "player")
    standings = graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    client = LockedActionClient(graph.node, action.Play, "play")
    timeline = "tracks: {face: [{at: 0, expression: happiness, hold: 5}]}"

    def playing():
        return {source.partition("/")[0] for source in standings[-1].sources} if standings else set()

    wait_until(client.server_is_ready)
    for source in ("studio#2", "other"):
        client.send_goal_async(action.Play.Goal(timeline=timeline, source=source, loop=True))
    wait_until(lambda: playing() == {"studio", "other"})
    graph.start_node("studio", port=0)
    wait_until(lambda: playing() == {"other"})
