"""`python -m bench [NAME ...]` prints a table of every benchmark, or of the named ones."""

import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

# The benchmarks start nodes the way the tests do.
sys.path.append(str(Path(__file__).parents[1] / "test"))
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import_module("support.isolation").isolate_dds()

print("| Work | hefes_ros | Baseline | Ratio | Goal |\n|---|---|---|---|---|")
for name in sys.argv[1:] or [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]:
    if not name.startswith("_"):
        for figure in getattr(import_module(f"bench.{name}"), "measure", list)():
            print(figure.row(), flush=True)
