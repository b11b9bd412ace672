"""Runs a pipeline's processes without `ros2 launch`, and leaves none behind."""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from hefes_ros.base.errors import HefesError
from hefes_ros.pipeline.plan import Pipeline, RestartPolicy

_POLL_S = 0.1
_PARKING_PATIENCE_S = 15.0
_PR_SET_PDEATHSIG = 1


class _Child:
    def __init__(self, nodes: list[str], ros_arguments: list[str]) -> None:
        self.name = " and ".join(nodes)
        self.restarts = RestartPolicy()
        self._command = [sys.executable, "-m", "hefes_ros.cli", "node", *nodes, "--ros-args", *ros_arguments]
        self.start()

    def start(self) -> None:
        prctl = ctypes.CDLL(None).prctl
        self.process = subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            env={"RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}]: {message}", **os.environ},
            start_new_session=True,  # so that Ctrl-C reaches the supervisor alone
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),  # parks the servos even after kill -9
        )


class Supervisor:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._children: list[_Child] = []

    def __enter__(self) -> "Supervisor":
        self._scratch = tempfile.TemporaryDirectory(prefix="hefes-")
        parameters = self._pipeline.write_parameters(Path(self._scratch.name))
        ros_arguments = ["-r", f"__ns:={self._pipeline.namespace}", "--params-file", str(parameters)]
        self._children = [_Child(nodes, ros_arguments) for nodes in self._pipeline.processes]
        return self

    def watch(self, stop: threading.Event) -> None:
        """Returns when `stop` is set, and raises when a process has stopped for good."""
        while not stop.wait(_POLL_S):
            for child in self._children:
                if (code := child.process.poll()) is None or stop.is_set():
                    continue
                if not child.restarts.allows(code):
                    raise HefesError(f"{child.name} stopped (exit status {code}), so the pipeline stops too")
                print(f"{child.name} stopped (exit status {code}); starting it again.", file=sys.stderr, flush=True)
                child.start()

    def __exit__(self, *_: object) -> None:
        for child in self._children:
            child.process.terminate()
        deadline = time.monotonic() + _PARKING_PATIENCE_S
        for child in self._children:
            try:
                child.process.wait(max(deadline - time.monotonic(), 0.0))
            except subprocess.TimeoutExpired:
                print(f"{child.name} did not stop, and was killed.", file=sys.stderr)
                child.process.kill()
                child.process.wait()
        self._scratch.cleanup()
