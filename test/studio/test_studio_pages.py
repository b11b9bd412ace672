"""The head, the pad, the editors, the monitor and the emergency stop, in Chromium, on a running face."""

import signal

import numpy as np
import pytest
import yaml
from playwright.sync_api import expect
from pytest import approx
from std_srvs.srv import Trigger
from support.avatar import eyes_shut, smiles
from support.browser import picture_of, until

from hefes_ros.morphing.space import EmotionalSpace
from hefes_ros.synthesis.library import Library

SPACE = EmotionalSpace(Library("/nonexistent").expressions.values())


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(str(text))
    page.get_by_label(label, exact=True).press("Enter")


@pytest.mark.parametrize("painter", ["plain", "webgl"])
def test_the_bare_page_shows_the_avatars_own_picture(face, open_page, painter):
    from hefes_ros.avatar.default_head import load_default_head
    from hefes_ros.avatar.renderer import Renderer

    pose = {"AU4L": 1.0, "AU12R": 0.9, "AU26": 0.5, "head_yaw": 0.3, "eye_pitch": -0.2}
    with Renderer(load_default_head(), 320, 240) as renderer:
        expected, at_rest = (renderer.render(each).astype(int) for each in (pose, {}))
    page = open_page(f"{face.address}face?painter={painter}", (320, 240))
    face.send(source="test", names=list(pose), values=list(pose.values()))
    until(page, lambda: np.abs(picture_of(page.locator("body")) - expected).mean() < 1.5, "the same picture")
    assert np.abs(at_rest - expected).mean() > 4
    assert not page.get_by_role("button").count()


def test_the_head_tells_when_a_pose_was_drawn_and_skips_those_overtaken(face, open_page):
    page = open_page(f"{face.address}face", (320, 240))
    asked, (*overtaken, drawn), answered = page.evaluate("""async () => {
      const { Head } = await import("/static/head.js");
      const element = document.body.appendChild(document.createElement("div"));
      document.querySelector("#head").remove();
      const head = new Head(element);
      await head.ready;
      const asked = performance.now();
      const poses = [{AU1: 1}, {AU2: 1}, {AU4: 1}, {AU43: 1, ears: 1}];
      const times = await Promise.all(poses.map((pose) => head.show(pose)));
      return [asked, times.slice(1), performance.now()];
    }""")
    assert overtaken == [None, None] and asked < drawn <= answered
    assert eyes_shut(picture_of(page.locator("body")))


def test_the_pad_drives_the_face_with_and_without_dominance_and_lets_go(face, studio, pad_spot):
    page, requests = studio(), []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    page.mouse.move(*pad_spot(page, 0.2, -0.4))
    page.mouse.down()
    page.mouse.move(*pad_spot(page, 0.6, 0.3), steps=8)
    page.mouse.up()
    until(page, lambda: face.frames[-1].values == approx(SPACE.pose(0.6, 0.3), abs=0.02))
    expect(page.locator('[data-channel="AU12L"] .owner')).to_have_text("studio/padhighest claim, 128")
    page.mouse.click(*pad_spot(page, -0.63, 0.59))  # beside the anchor of fear
    until(page, lambda: face.frames[-1].values == approx(SPACE.pose(-0.64, 0.6), abs=1e-3))
    page.get_by_label("Dominance", exact=True).check()
    page.get_by_label("Dominance value").fill("0.4")
    until(page, lambda: face.frames[-1].values == approx(SPACE.pose(-0.64, 0.6, 0.4), abs=1e-3))
    face.send(source="<b>boss</b>", expression="sadness", priority=192)
    expect(page.locator(".readout")).to_have_text("Covered by <b>boss</b>")
    expect(page.locator(".sources li").first).to_contain_text("192 experiment · override · sadness")
    expect(page.locator(".sources li").last).to_contain_text("covered")
    press(page, "Let go")
    until(page, lambda: face.sources() == ["<b>boss</b>"])
    assert requests and all(url.startswith(face.address) for url in requests)


def test_a_channels_surface_is_bright_where_the_channel_is_high(studio):
    page = studio()
    page.get_by_label("Surface").select_option("AU12R")

    def red(valence, arousal):
        picture = picture_of(page.get_by_label("Emotional space"))
        return picture[round((1 - arousal) / 2 * len(picture)), round((1 + valence) / 2 * len(picture)), 0]

    until(page, lambda: red(0.85, 0.4) > 140)
    assert red(-0.3, -0.7) < 40


def test_a_closed_tab_lets_go_of_the_pad(face, studio, pad_spot):
    page = studio()
    page.mouse.click(*pad_spot(page, 0.8, 0.5))
    until(page, lambda: face.value("AU12L") > 0.9)
    other = studio("expressions")
    page.close()
    until(other, lambda: face.value("AU12L") == 0)


def test_a_stalled_tab_lets_go_disturbs_nothing_and_gets_only_the_newest_frame(face, studio, pad_spot):
    page, other = studio(), studio()
    page.mouse.click(*pad_spot(page, 0.8, 0.5))
    until(page, lambda: face.value("AU12L") > 0.9)
    tools, received = page.context.new_cdp_session(page), []
    tools.send("Network.enable")
    tools.on("Network.webSocketFrameReceived", lambda frame: received.append(frame["response"]["payloadData"]))
    tools.send("Debugger.enable")
    tools.send("Debugger.pause")
    until(other, lambda: face.value("AU12L") == 0, "the stalled tab's pad to be let go")
    received.clear()
    other.mouse.click(*pad_spot(other, 0.4, 0.67))
    until(other, lambda: face.pulse("jaw") == approx(1220 + 0.6 * 420, abs=4), "the robot to follow the other tab")
    tools.send("Debugger.resume")
    expect(page.locator('[data-channel="AU26"] .value')).to_have_text("0.60")
    assert sum('"pose"' in text for text in received) <= 3  # one that waited, the newest, one on reconnecting
    expect(page.get_by_role("button", name="Let go")).to_be_disabled()


def test_an_expression_is_made_placed_saved_and_never_replaced_unasked(face, studio, pad_spot):
    page, file = studio("expressions"), face.expressions / "sly_smile.yaml"
    page.get_by_label("AU12", exact=True).fill("0.8")
    until(page, lambda: face.value("AU12R") == approx(0.8))
    press(page, "AU2: a slider for each side")
    type_in(page, "AU2L value", 7)
    until(page, lambda: (face.value("AU2L"), face.value("AU2R")) == (1, 0))
    press(page, "Undo")
    until(page, lambda: face.value("AU2L") == 0)
    press(page, "Redo")
    page.mouse.click(*pad_spot(page, 0.4, -0.2, "Place in the emotional space"))
    page.get_by_label("Name").fill("../sly")
    press(page, "Save")
    expect(page.locator(".toast.error")).to_contain_text("must be a letter")
    page.get_by_label("Name").fill("Sly smile")
    page.reload()
    expect(page.locator(".notation")).to_have_text("AU2L=1 + AU12=0.8")
    until(page, lambda: not face.sources(), "a reload to move nothing")
    press(page, "Save")
    expect(page.locator(".toast")).to_have_text("Saved “sly_smile”")
    saved = Library(face.expressions).get("sly smile")
    assert saved.action_units == {"AU2L": 1, "AU12L": 0.8, "AU12R": 0.8}
    assert saved.affect == approx((0.4, -0.2, 0), abs=0.02)

    text = file.read_text()
    page.get_by_label("AU26", exact=True).fill("0.5")
    press(page, "Save")
    press(page, "Cancel")
    assert file.read_text() == text
    press(page, "Save")
    press(page, "Replace")
    until(page, lambda: "AU26" in yaml.safe_load(file.read_text())["action_units"])
    press(page, "Delete")
    page.locator("dialog").get_by_role("button", name="Delete").click()
    until(page, lambda: not file.exists())


def test_the_robot_editor_jogs_servos_saves_their_action_units_and_lets_go_with_its_tab(face, studio):
    page = studio("expressions")
    page.locator(".tool").get_by_role("button", name="Servos").click()
    type_in(page, "smile_left value", 9000)
    until(page, lambda: face.pulse("smile_left") == 1950)
    page.locator(".monitor").get_by_role("button", name="Servos").click()
    expect(page.locator('.near-limit[data-servo="smile_left"] td')).to_have_text(
        ["smile_left", "1150", "", "1950", "1950"]
    )
    type_in(page, "smile_left value", 1200)
    type_in(page, "eye_pan_left value", 1800)  # both eyes share one channel
    expect(page.locator(".tool .warning")).to_contain_text("eye_pan_left, eye_pan_right")
    type_in(page, "eye_pan_left value", 1500)
    type_in(page, "sneer_right value", 1650 - 220)
    type_in(page, "neck_turn value", 1500 + 64)
    page.get_by_label("Name").fill("sneer")
    press(page, "Save")
    expect(page.locator(".toast")).to_have_text("Saved “sneer”")
    # The knit servo would follow AU9 by 50 us, and is left at rest, so the fit gives up a little.
    assert Library(face.expressions).get("sneer").action_units == approx({"AU9R": 0.5, "head_yaw": 0.1}, abs=0.03)
    until(page, lambda: face.pulse("sneer_right") == 1430)
    other = studio()
    page.close()
    until(other, lambda: face.pulse("sneer_right") == 1650)


def test_the_head_as_the_robot_shows_only_what_its_servos_can(face, open_page):
    page = open_page(f"{face.address}face?robot", (320, 240))
    page.locator("[data-drawn]").wait_for()
    until(page, lambda: face.pulse("smile_left") == 1200 and face.pulse("neck_turn") == 1500)
    face.send(source="test", expression="12")
    until(page, lambda: smiles(picture_of(page.locator("body"))))
    avatar = open_page(f"{face.address}face", (320, 240))

    def distance():
        return np.abs(picture_of(page.locator("body")).astype(int) - picture_of(avatar.locator("body"))).mean()

    until(page, lambda: distance() < 0.03, "both to smile alike")
    face.send(source="test", expression="12+34")  # no servo puffs the cheeks
    until(page, lambda: face.value("AU34") == 1 and distance() > 0.1)
    assert smiles(picture_of(page.locator("body")))


@pytest.mark.parametrize("size", [(1024, 768), (768, 1024), (390, 800)])
def test_the_emergency_stop_is_in_reach_in_every_tool_and_over_dialogs(studio, size):
    page = studio("timeline", size, has_touch=True)
    press(page, "Open")
    for tool in ("timeline", "play", "expressions"):
        page.evaluate(f"location.hash = '{tool}'")
        page.locator(f"main.{tool}").wait_for()
        stop = page.get_by_role("button", name="Emergency stop")
        expect(stop).to_be_in_viewport(ratio=1)
        stop.click(trial=True)
        assert page.evaluate("document.querySelector('main').scrollWidth <= innerWidth")


def test_the_emergency_stop_stops_the_robot_and_shows_only_the_truth(face, studio, pad_spot):
    page = studio()
    status = page.locator("#estop .status")
    expect(status).to_have_text("Robot on")
    page.mouse.click(*pad_spot(page, 0.8, 0.5))
    until(page, lambda: face.value("AU12L") > 0.9)
    press(page, "Emergency stop")
    expect(status).to_have_text("Robot stopped")
    until(page, lambda: face.estopped[-1].data and not face.sources())
    press(page, "Reset")
    press(page, "End the stop")
    until(page, lambda: not face.estopped[-1].data)
    expect(status).to_contain_text("Robot on")
    face.graph.call(Trigger, "estop")
    expect(status).to_have_text("Robot stopped")
    face.graph.call(Trigger, "estop_reset")
    expect(status).to_contain_text("Robot on")

    face.robot.popen.send_signal(signal.SIGSTOP)
    try:
        expect(status).to_have_text("No servo_display answers")
        press(page, "Emergency stop")
        expect(page.locator(".toast.error")).to_contain_text("NOT stopped")
        expect(status).to_have_text("No servo_display answers")
    finally:
        face.robot.popen.send_signal(signal.SIGCONT)
    expect(status).to_have_text("Robot stopped")  # the call was late, and not lost
    face.graph.call(Trigger, "estop_reset")
