"""An experiment's two pages in real Chromium, beside the same clicks on a page that does nothing else."""

import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

from support.browser import chromium
from support.experiment import links_of, start_experiment

from bench._running import scratch_graph
from bench.report import Figure

_TRIALS = 12
_PROTOCOL = """
seed: 1
simulated: true
participants: [{codes}]
questions: {{which: {{text: Which one, choice: [happiness, anger]}}}}
timing: {{gap: 0, attack: 0.1, release: 0.1, longest_frame_gap: 30}}
phases: {{test: {{presenters: avatar, stimuli: [happiness, anger], repeats: {repeats}, ask: which}}}}
"""
_BARE_PAGE = "<button onclick='this.id = this.id == `a` ? `b` : `a`'>happiness</button>"


def measure() -> Iterator[Figure]:
    for people, repeats in ((1, _TRIALS), (500, 200)):
        with scratch_graph() as graph, chromium() as browser:
            codes = ", ".join(f"S{number:03}" for number in range(people))
            (graph.folder / "study.yaml").write_text(_PROTOCOL.format(codes=codes, repeats=repeats))
            links = links_of(start_experiment(graph, graph.folder / "study.yaml"))
            operator, participant, bare = (browser.new_context().new_page() for _ in range(3))
            bare.set_content(_BARE_PAGE)
            participant.goto(links["participant"])
            opened = _ms(
                lambda page=operator, link=links["operator"]: (page.goto(link), page.click("[data-code=S000]"))
            )
            answers, clicks = [], []
            for trial in range(2, _TRIALS + 2):
                operator.click("#go")
                participant.wait_for_selector(".asking")
                time.sleep(0.3)
                for page, taken in ((bare, clicks), (participant, answers)):
                    taken.append(_ms(lambda page=page: _answer(page)))
                operator.get_by_text(f"trial {trial} of").wait_for()
            size = f"{people} x {2 * repeats} trials"
            yield Figure(f"Operator's page, {size}: open and choose one", opened, "ms")
            yield Figure(
                f"Participant's page, {size}: an answer is taken",
                statistics.median(answers),
                "ms",
                "a bare page",
                statistics.median(clicks),
            )


def _answer(page: Any) -> None:
    page.get_by_role("button", name="happiness").click()
    page.wait_for_selector(".asking", state="hidden")


def _ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
