"""No damaged input makes a reader crash, warn, hang, fill the memory or give nonsense."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from random import Random

import pytest
from fuzz.campaign import TARGETS
from fuzz.mutator import SCALE, mutate

pytestmark = pytest.mark.timeout(0)  # the child has caps on CPU time, which a loaded machine does not upset


def child(*arguments):
    fixed = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    paths = os.pathsep.join(filter(None, (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH"))))
    command = [sys.executable, "-X", "faulthandler", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | fixed | {"PYTHONPATH": paths}, capture_output=True, text=True)


def can_run(name):
    needs = "open3d" if TARGETS[name][0].__module__ == "fuzz.heads" else "c3d" if name == "c3d" else "numpy"
    return find_spec(needs) is not None


@pytest.mark.parametrize("table", ["settings", "recordings", "heads"])
def test_damaged_input_is_read_or_refused(table, tmp_path):
    names = [name for name, (make, _) in TARGETS.items() if make.__module__ == f"fuzz.{table}" and can_run(name)]
    if not names:
        pytest.skip("the avatar extra is missing")
    run = child("-m", "fuzz.campaign", tmp_path, *names, "--scale", SCALE)
    reports = {report["target"]: report for report in map(json.loads, run.stdout.splitlines())}
    assert run.returncode == 0, f"it died after {[*reports][-1:]}; the input is in {tmp_path}\n{run.stderr[-3000:]}"
    assert {name: report["failures"] for name, report in reports.items() if report["failed"]} == {}
    assert [name for name in names if not reports[name]["read"]] == [], "no damaged input got past the first checks"


def test_each_kind_of_failure_is_noticed():
    script = """
import numpy as np
from fuzz import campaign
from hefes_ros.base.numbers import parse_number
campaign.MOST_CPU_S = 1
campaign.cap_memory()
def endless():
    while True:
        pass
for read in (list, lambda: parse_number("x"), [].pop, lambda: np.ones(1) / 0, lambda: bytes(2 << 30), endless):
    print(campaign.outcome(lambda _: read(), None)[0].split()[0])
"""
    kinds = ["read", "refused", "IndexError", "RuntimeWarning", "MemoryError", "OutOfTime"]
    assert child("-c", script).stdout.split() == kinds


@pytest.mark.parametrize("suffix", [".json", ".yaml", ".xml", ".csv", ".bin"])
def test_the_same_seed_gives_the_same_damage(suffix):
    content = b'{"a": [1, 2.5],\n"b": "<c d=1/>"}\n'
    first, second = ([mutate(content, suffix, Random(seed)) for seed in range(100)] for _ in range(2))
    assert first == second
    assert len(set(first)) > 40
