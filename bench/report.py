"""A measured figure beside its baseline."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

HEADER = "| Work | hefes_ros | Baseline | Ratio | Goal |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    baseline_name: str = ""
    baseline: float | None = None  # in the same unit, from the same run
    goal: str = ""

    def row(self) -> str:
        baseline = f"{self.baseline_name}: {self.baseline:,.4g} {self.unit}" if self.baseline else ""
        ratio = f"{self.value / self.baseline:.3g}" if self.baseline else ""
        return f"| {self.work} | {self.value:,.4g} {self.unit} | {baseline} | {ratio} | {self.goal} |"


def medians_us(*works: Callable[[], object], rounds: int = 30, calls: int = 100) -> list[float]:
    """Median time per call of each work. They take turns, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            for _ in range(calls):
                work()
            taken.append((time.perf_counter() - start) / calls * 1e6)
    return [statistics.median(taken) for taken in times]
