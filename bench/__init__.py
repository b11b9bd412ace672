"""The benchmarks start nodes the way the tests do."""

import os
import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "test"))
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import_module("support.isolation").isolate_dds()
