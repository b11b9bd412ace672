"""Feeds damaged files to readers under caps on CPU time and memory, and prints a line of JSON for each reader.

    PYTHONPATH=test python -m fuzz.campaign FOLDER [TARGET ...] [--scale 10] [--seed 1]

The first input of each kind of failure stays in FOLDER/TARGET/failures. After a crash, the input is still in its place.
"""

import argparse
import json
import math
import os
import resource
import signal
import time
import traceback
import warnings
from pathlib import Path
from random import Random

from fuzz import heads, recordings, settings
from fuzz.mutator import mutate

from hefes_ros.base.errors import HefesError

TARGETS = settings.TARGETS | recordings.TARGETS | heads.TARGETS
MOST_CPU_S = 5
MOST_BYTES = 1 << 30  # of address space, beyond what the libraries took for the undamaged files
LONGEST_MESSAGE = 20_000


class OutOfTime(BaseException):
    """Not an Exception, so that no reader can take it for damage."""


def _interrupt(*_):
    raise OutOfTime(f"over {MOST_CPU_S} s of CPU time")


def _set_soft_limit(kind, limit):
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))


def cap_memory():
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    _set_soft_limit(resource.RLIMIT_AS, in_use + MOST_BYTES)


def outcome(read, path):
    """`read`, `refused`, or else the kind of failure and its details."""
    _set_soft_limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + 6 * MOST_CPU_S)  # ends a loop in C as well
    signal.signal(signal.SIGPROF, _interrupt)
    try:
        with warnings.catch_warnings():
            # A warning is raised only after the reader is done, or its own `except` might hide it.
            warned = []
            warnings.simplefilter("always")
            warnings.showwarning = lambda message, *_: warned.append((message, traceback.extract_stack()[:-1]))
            signal.setitimer(signal.ITIMER_PROF, MOST_CPU_S)
            try:
                read(path)
                verdict = "read"
            except HefesError as error:
                assert len(str(error).encode(errors="replace")) < LONGEST_MESSAGE, "the message is endless"
                verdict = "refused"
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
    except (Exception, OutOfTime) as error:
        return _failure(error, traceback.extract_tb(error.__traceback__))
    shown = [each for each in warned if not isinstance(each[0], DeprecationWarning | ResourceWarning)]
    return _failure(*shown[0]) if shown else (verdict, "")


def _failure(error, stack):
    ours = [frame for frame in stack if "/hefes_ros/" in frame.filename] or stack
    places = [f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in reversed(ours[-3:])]
    return f"{type(error).__name__} at {places[0]}", f"{str(error)[:200]} (from {', '.join(places[1:])})"


def run(name, folder, scale, seed):
    make, inputs = TARGETS[name]
    (folder / "failures").mkdir(parents=True)
    began = time.process_time()
    cases = [(path, path.read_bytes(), read) for path, read in make(folder)]
    for path, _, read in cases:
        read(path)  # an undamaged file must open, or its mutations would test nothing
    cap_memory()
    report = {"target": name, "read": 0, "refused": 0, "failed": 0, "failures": {}}
    for number in range(math.ceil(inputs * scale) if cases else 0):
        random = Random(f"{name} {seed} {number}")
        path, whole, read = random.choice(cases)
        path.write_bytes(damaged := mutate(whole, path.suffix, random))
        kind, details = outcome(read, path)
        report["failed" if details else kind] += 1
        if details and kind not in report["failures"]:
            (kept := folder / "failures" / f"{number}-{path.name}").write_bytes(damaged)
            report["failures"][kind] = f"{details} {kept}"
        path.write_bytes(whole)
    _set_soft_limit(resource.RLIMIT_AS, 1 << 62)
    _set_soft_limit(resource.RLIMIT_CPU, 1 << 30)
    return report | {"cpu_s": round(time.process_time() - began, 1)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--scale", type=float, default=1.0, help="times the short form's number of inputs")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    os.environ.update(XDG_DATA_HOME=str(folder / "data"), XDG_STATE_HOME=str(folder / "state"))
    for name in arguments.targets or TARGETS:
        print(json.dumps(run(name, folder / name, arguments.scale, arguments.seed)), flush=True)


if __name__ == "__main__":
    main()
