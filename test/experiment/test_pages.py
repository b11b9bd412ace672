"""Both pages in real Chromium, on the real pipeline with the emulated robot. All data here is simulated."""

import numpy as np
import pytest
from rclpy.qos import QoSProfile
from std_msgs.msg import Bool
from support.browser import picture_of, until
from support.experiment import links_of, rows_in, start_experiment

from hefes_ros import msg
from hefes_ros.ros import qos

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x><b>bold</b>"
PROTOCOL = f"""
title: {MARKUP}
seed: 1
simulated: true
participants: [S01]
questions:
  which: {{text: {MARKUP}, choice: {{happiness: Happy, anger: {MARKUP}}}}}
  strength: {{text: How strong, rating: [1, 3]}}
  copy: {{text: Was it imitated, score: [correct, wrong]}}
timing: {{gap: 0.1, attack: 0.3, release: 0.2, longest_frame_gap: 30}}
phases:
  avatar: {{presenters: avatar, stimuli: happiness, ask: [which, strength], instructions: {MARKUP}}}
  others: {{presenters: [robot, person], stimuli: anger, ask: [which, copy]}}
  play: {{presenters: robot, free_play: 600}}
"""
SET_VISIBILITY = """(state) => {
  Object.defineProperty(document, "visibilityState", {value: state, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""  # headless Chromium never hides a page by itself


def test_a_whole_study(graph, open_page):
    duties = graph.record(msg.ServoDuty, "servo_duty", QoSProfile(depth=1000))
    stops = graph.record(Bool, "estopped", qos.LATCHED)
    (graph.folder / "study.yaml").write_text(PROTOCOL)
    links = links_of(start_experiment(graph, graph.folder / "study.yaml"))
    operator, participant = open_page(links["operator"], (420, 500)), open_page(links["participant"], (420, 420))
    avatar = participant.locator("#avatar")

    def press(page, name):
        page.get_by_role("button", name=name, exact=True).click()

    def start(number):
        expect(operator.locator("#where")).to_contain_text(f"trial {number} of 4")
        operator.click("#go")

    operator.click("[data-code=S01]")
    expect(participant.locator("#text")).to_have_text(MARKUP)
    expect(operator.locator("#title")).to_have_text(MARKUP)
    expect(operator.locator("#estop")).to_be_in_viewport()
    assert "#" not in operator.url

    # The avatar, spoiled by a hidden page and then by a reloaded one, while the robot stays at rest.
    for spoil in (lambda: participant.evaluate(SET_VISIBILITY, "hidden"), participant.reload):
        start(1)
        expect(participant.locator(".asking")).to_have_text(MARKUP)
        spoil()
        expect(operator.locator("#alerts")).to_contain_text("Trial 1 is spoiled")
        participant.evaluate(SET_VISIBILITY, "visible")
    expect(operator.locator("#go")).to_be_enabled()
    neutral = picture_of(avatar)
    start(1)
    expect(participant.locator(".asking")).to_have_text(MARKUP)
    assert (np.abs(picture_of(avatar).astype(int) - neutral).max(axis=2) > 40).sum() > 100
    press(participant, "Happy")
    press(participant, "3")
    expect(operator.locator("#where")).to_contain_text("trial 2")
    assert np.ptp([duty.duty_us for duty in duties], axis=0).max() == 0

    # The robot, spoiled by the emergency stop, while no avatar is to be seen.
    start(2)
    expect(participant.locator(".asking")).to_be_visible()
    expect(avatar).to_be_hidden()
    operator.click("#estop")
    until(operator, lambda: stops[-1].data, "the robot to stop")
    expect(operator.locator("#go")).to_be_disabled()
    # A press straight after another is taken for a double click.
    until(operator, lambda: operator.evaluate("document.getElementById('reset').click()") or not stops[-1].data)
    start(2)
    press(participant, MARKUP)
    press(operator, "wrong")

    start(3)
    expect(operator.locator("#headline.prompt")).to_have_text("anger")
    until(operator, lambda: operator.keyboard.press("Space") or participant.locator(".asking").count(), "the mark")
    press(participant, "Happy")
    press(operator, "correct")

    start(4)
    at_rest = duties[-1].duty_us
    operator.locator("#pad").click(position={"x": 200, "y": 55})
    until(operator, lambda: duties[-1].duty_us != at_rest, "the robot to follow the pad")
    expect(operator.locator("#estop")).to_be_in_viewport()
    operator.click("#end_play")
    expect(participant.locator("#text")).to_have_text("All done. Thank you!")

    rows = rows_in(graph.folder / "results")
    assert list(dict.fromkeys(row["reason"] for row in rows if row["status"] == "spoiled")) in (
        ["the participant's page is hidden", "the participant's page is not open", "the emergency stop is on"],
        ["the participant's page is hidden", "the emergency stop is on"],  # a page may hide as it unloads
    )
    valid = [row for row in rows if row["status"] == "valid"]
    assert [(row["timed_by"], row["attempt"], row["response"], row["correct"]) for row in valid] == [
        ("drawn_frames", "3", "happiness", "1"),
        ("drawn_frames", "3", "3", ""),
        ("servo_duty", "2", "anger", "1"),
        ("servo_duty", "2", "wrong", "0"),
        ("prompt_and_mark", "1", "happiness", "0"),
        ("prompt_and_mark", "1", "correct", "1"),
        ("servo_duty", "1", "", ""),
    ]
    for row in valid[:-1]:
        times = [float(row[f"{name}_time"]) for name in ("requested", "onset", "apex", "asked", "response")]
        assert (np.diff(times) > -0.02 - 2 * float(row["response_uncertainty"])).all()
    assert operator.locator("img").count() == participant.locator("img, b").count() == 0

    # The same browser has the operator's cookie in every tab, but the controls in none of the others.
    other_tab = operator.context.new_page()
    other_tab.goto(operator.url)
    operator.close()
    expect(other_tab.locator("#lost")).to_contain_text("Open the whole address")
