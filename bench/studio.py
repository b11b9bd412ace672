"""The studio in real Chromium: how soon a pad drag moves the face, and how it copes with a long timeline.

The pad's time runs from the pointer event's own stamp to the arrival of the first `action_units` that shows it, on the
machine's clock. Its baseline is the same point published straight on `affect`, with the page still open.
"""

import math
import statistics
import time
from contextlib import ExitStack
from typing import Any

import numpy as np
import psutil
from support.browser import chromium, until
from support.graph import Graph, wait_until

from bench._running import scratch_graph
from bench.report import Figure
from hefes_ros import msg
from hefes_ros.base.files import config_file, data_folder, write_atomically
from hefes_ros.base.yaml_file import to_yaml
from hefes_ros.facs.channels import STANDARD
from hefes_ros.ros import qos
from hefes_ros.studio.shelf import Shelf

MOVES = 100
_SMILE = STANDARD.index["AU12L"]
# The time from each pointer event to the end of the frame that shows it.
_WATCH_FRAMES = """() => {
  window.lags = [];
  addEventListener("pointermove", ({timeStamp}) => requestAnimationFrame(() =>
    setTimeout(() => lags.push(performance.now() - timeStamp))));
}"""
_TIME_HEAD = """async () => {
  const { Head } = await import("/static/head.js");
  document.querySelector("#head").remove();
  const [head, times] = [new Head(document.body.appendChild(document.createElement("div"))), []];
  await head.ready;
  for (let step = 1; step <= 20; step++) {
    const asked = performance.now();
    times.push((await head.show({AU12: step / 20, head_yaw: step / 100})) - asked);
  }
  return times;
}"""


def measure() -> list[Figure]:
    with ExitStack() as cleanup:
        graph = cleanup.enter_context(scratch_graph())
        from std_msgs.msg import String

        calibration = config_file("robots/example.yaml")
        graph.start_node("synthesis", "morphing", "player", calibration=calibration)
        graph.start_node("animation", calibration=calibration)
        studio = graph.start_node("studio", calibration=calibration, port=0)
        addresses = graph.record(String, "studio/address", qos.LATCHED)
        address = wait_until(lambda: addresses)[0].data
        idle = Figure("Studio with no page open, CPU", _cpu_percent(studio.popen.pid), "%")
        page = cleanup.enter_context(chromium()).new_page(viewport={"width": 1366, "height": 720})
        page.goto(address)
        page.wait_for_selector("[data-drawn]")
        return [idle, *_pad(graph, page), *_timeline(page), _head(page, address)]


def _head(page: Any, address: str) -> Figure:
    def median_ms(painter: str) -> float:
        page.goto(f"{address}face?painter={painter}")
        return statistics.median(page.evaluate(_TIME_HEAD))

    page.set_viewport_size({"width": 640, "height": 480})
    plain, webgl = median_ms("plain"), median_ms("webgl")
    return Figure("Pose to drawn head in a browser without a GPU, 640x480", plain, "ms", "software WebGL", webgl)


def _cpu_percent(pid: int, seconds: float = 5.0) -> float:
    time.sleep(2)
    return psutil.Process(pid).cpu_percent(seconds)


def _pad(graph: Graph, page: Any) -> list[Figure]:
    frames: list[tuple[float, float]] = []
    graph.node.create_subscription(
        msg.ActionUnits, "action_units", lambda frame: frames.append((time.time(), frame.values[_SMILE])), 100
    )
    affects = graph.publisher(msg.Affect, "affect", qos.COMMANDS)
    box = page.get_by_label("Emotional space").bounding_box()
    x, y = box["x"] + 0.7 * box["width"], box["y"] + 0.37 * box["height"]
    page.evaluate("addEventListener('pointermove', (event) => { window.movedAt = event.timeStamp; })")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 6, y)
    time.sleep(1)

    def delay_ms(act: Any) -> float:
        time.sleep(np.random.default_rng(len(frames)).uniform(0.08, 0.12))
        seen, before = len(frames), frames[-1][1]
        acted_at = act()
        return 1000 * (wait_until(lambda: [at for at, now in frames[seen:] if abs(now - before) > 1e-3])[0] - acted_at)

    def drag(step: int) -> float:
        page.mouse.move(x + 6 * (step % 2), y)
        return page.evaluate("Date.now() - performance.now() + movedAt") / 1000

    def publish(step: int) -> float:
        began = time.time()
        affects.publish(msg.Affect(source="bench", valence=0.4 + 0.03 * (step % 2), arousal=0.3, attack=0.0, hold=1.0))
        return began

    dragged = [delay_ms(lambda step=step: drag(step)) for step in range(MOVES)]
    page.mouse.up()
    page.get_by_role("button", name="Let go").click()
    time.sleep(1)
    published = [delay_ms(lambda step=step: publish(step)) for step in range(MOVES)]
    (median, bare_median), (p95, bare_p95) = np.percentile([dragged, published], [50, 95], axis=1)
    return [
        Figure("Pad drag to `action_units`, median", median, "ms", "published on `affect`", bare_median, "20 ms"),
        Figure("Pad drag to `action_units`, p95", p95, "ms", "published on `affect`", bare_p95),
    ]


def long_timeline(keys: int = 5000, seconds: float = 600.0) -> str:
    """Twenty channels, each with key times of its own."""
    rng, names = np.random.default_rng(0), STANDARD.names[:20]
    each = keys // len(names)
    curves = {}
    for name in names:
        times = (np.arange(each) + rng.uniform(0, 0.8, each)) * seconds / each
        curves[name] = dict(zip(times.round(3).tolist(), rng.random(each).round(3).tolist(), strict=True))
    return to_yaml({"version": 1, "tracks": {"long": [{"at": 0, "curves": curves}]}}, compact_leaves=True)


def _timeline(page: Any) -> list[Figure]:
    shelf = Shelf(data_folder() / "timelines")
    for name, text in (("long", long_timeline()), ("short", long_timeline(100, 12.0))):
        write_atomically(shelf.folder / f"{name}.yaml", text)
    page.get_by_role("link", name="Timeline").click()
    page.get_by_role("button", name="Advanced").click()
    page.evaluate(_WATCH_FRAMES)
    rounds = [[_open_and_edit(page, shelf, name) for name in ("long", "short")] for _ in range(3)]
    long, short = np.median(rounds, axis=0)
    works = ("opens, ready to edit", "1000 ms"), ("has its motor chart", ""), ("follows a dragged key, median", "")
    return [
        Figure(f"Ten minutes with 5,000 keys {work}", long[index], "ms", "100 keys", short[index], goal)
        for index, (work, goal) in enumerate(works)
    ]


def _open_and_edit(page: Any, shelf: Shelf, name: str) -> tuple[float, float, float]:
    page.get_by_role("button", name="New").click()
    until(page, "!document.querySelector('.keys') && !document.querySelector('.chart canvas').dataset.series")
    page.get_by_role("button", name="Open").click()
    opened_ms, charted_ms = page.get_by_role("button", name=name).evaluate("""async (button) => {
      const start = performance.now();
      const when = async (test) => {
        while (!test()) await new Promise(requestAnimationFrame);
        return performance.now() - start;
      };
      button.click();
      return [await when(() => document.querySelector('.keys')), await when(() => document.querySelector('.chart canvas').dataset.series)];
    }""")  # noqa: E501
    seconds, value = shelf.open(f"{name}.yaml")[0]["tracks"][0]["clips"][0]["curves"]["AU1L"][2]
    box, axis = (
        page.get_by_label("Channel AU1L").bounding_box(),
        page.locator(".board").evaluate("e => ({...e.dataset})"),
    )
    x, y = box["x"] + float(axis["zero"]) + seconds * float(axis["pixelsPerSecond"]), box["y"] + 47 - 40 * value
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("lags.length = 0")
    for step in range(40):
        page.mouse.move(x, y + 15 * math.sin(step / 3))
        time.sleep(0.016)
    page.mouse.up()
    page.get_by_text("unsaved").wait_for()
    lag_ms = statistics.median(page.evaluate("lags"))
    page.get_by_role("button", name="Undo").click()
    return opened_ms, charted_ms, lag_ms
