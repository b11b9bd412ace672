"""Takes the screenshots of docs/studio.md: `python docs/images/studio.py [FOLDER [WIDTH HEIGHT]]`."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from hefes_ros.base.files import config_file

sys.path.append(str(Path(__file__).parents[2] / "test"))
import_module("support.isolation").isolate_dds()


def tour(page, shoot):
    def press(name, within=page):
        within.get_by_role("button", name=name, exact=True).click()

    def pad(valence, arousal, label="Emotional space"):
        box = page.get_by_label(label, exact=True).bounding_box()
        half = box["width"] / 2
        return box["x"] + half + valence * (half - 12), box["y"] + half - arousal * (half - 12)

    def lane(label, seconds, share=0.5):
        page.wait_for_timeout(200)
        box, board = page.get_by_label(label, exact=True).bounding_box(), page.locator(".board")
        scale = float(board.get_attribute("data-pixels-per-second"))
        return box["x"] + float(board.get_attribute("data-zero")) + seconds * scale, box["y"] + share * box["height"]

    page.get_by_text("Robot on").wait_for()
    page.locator("[data-drawn]").wait_for()
    page.mouse.click(*pad(0.62, 0.3))
    page.get_by_label("Surface").select_option("AU12L")
    shoot("pad")

    page.get_by_role("link", name="Expressions").click()
    page.get_by_label("Start from").select_option("confused")
    page.get_by_label("Name").fill("sceptical")
    page.get_by_label("Description").fill("One brow up")
    page.mouse.click(*pad(-0.25, -0.12, "Place in the emotional space"))
    shoot("expression")
    press("Servos", page.locator(".tool"))
    press("Servos", page.locator(".monitor"))
    page.get_by_label("brow_outer_left", exact=True).fill("1860")
    shoot("robot")

    page.get_by_role("link", name="Timeline").click()
    press("Avatar")
    for point, seconds in (((0.4, 0.67), 0.5), ((0.81, 0.51), 2.5), ((-0.4, -0.45), 5.5), ((-0.51, 0.59), 8.5)):
        page.mouse.move(*pad(*point))
        page.mouse.down()
        page.mouse.move(*lane("Track 1", seconds), steps=4)
        page.mouse.up()
    page.mouse.move(*lane("Track 1", 4.48))
    page.mouse.down()
    page.mouse.move(*lane("Track 1", 5.48), steps=4)
    page.mouse.up()
    page.get_by_role("button", name="wink").hover()
    page.mouse.down()
    page.mouse.move(*lane("New track", 3.2), steps=4)
    page.mouse.up()
    page.mouse.click(*lane("Ruler", 1.4))
    shoot("auto")
    press("Advanced")
    press("Turn AU1 into keys")
    page.mouse.click(*lane("Channel AU2", 3.9, 0.4))
    shoot("advanced")
    page.get_by_role("link", name="Free play").click()
    page.mouse.click(*pad(-0.64, 0.6))
    page.wait_for_timeout(1500)
    press("Emergency stop")
    press("As the robot")
    shoot("stop")


def main(folder=Path(__file__).parent, width=1366, height=768):
    from std_msgs.msg import String
    from support.browser import chromium
    from support.graph import Graph, wait_until

    from hefes_ros.ros import qos

    def shoot(name):
        page.wait_for_timeout(1500)
        page.screenshot(path=Path(folder) / f"studio-{name}.jpg", quality=82)

    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        os.environ.update(XDG_DATA_HOME=scratch, XDG_STATE_HOME=scratch)
        with Graph(Path(scratch), quiet=True) as graph:
            calibration = config_file("robots/example.yaml")
            graph.start_node("synthesis", "morphing", "behavior", "player", "animation", calibration=calibration)
            graph.start_node("servo_display", calibration=calibration, emulate=True)
            graph.start_node("studio", calibration=calibration, port=0)
            addresses = graph.record(String, "studio/address", qos.LATCHED)
            page = browser.new_page(viewport={"width": int(width), "height": int(height)}, has_touch=int(width) < 1200)
            page.goto(wait_until(lambda: addresses)[0].data)
            page.locator("#face-name:not(:empty)").evaluate("(name) => name.remove()")  # the tests' own namespace
            tour(page, shoot)


if __name__ == "__main__":
    main(*sys.argv[1:])
