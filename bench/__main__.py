"""`python -m bench [NAME ...]` prints a table of every benchmark, or of the named ones."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from bench.report import HEADER

print(HEADER)
for name in sys.argv[1:] or [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]:
    if not name.startswith("_"):
        for figure in getattr(import_module(f"bench.{name}"), "measure", list)():
            print(figure.row(), flush=True)
