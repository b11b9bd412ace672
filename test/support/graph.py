"""Real `hefes` processes in a namespace of their own, and a real node that talks to them."""

import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
import uuid

from support.shared_memory import remove_dead_segments

HEFES = [sys.executable, "-m", "hefes_ros.cli"]
PATIENCE_S = 40  # only ever spent on a failure
_MEETING_S, _LOST_AFTER_S = 0.25, 8


def wait_until(condition, what="the condition", timeout_s=PATIENCE_S):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


def hefes(*arguments, cwd=None, timeout_s=120, inside=()):
    """Runs a command to its end. `inside` is a command that runs it, as on another host."""
    command = [*inside, *HEFES, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout_s, cwd=cwd, check=False)


class Process:
    def __init__(self, arguments, folder, inside=()):
        self._log = folder / f"{uuid.uuid4().hex}.log"
        with self._log.open("wb") as log:
            command = [*inside, *HEFES, *map(str, arguments)]
            self.popen = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, start_new_session=True)

    @property
    def output(self):
        return self._log.read_text()

    def wait_for_output(self, text):
        wait_until(lambda: text in self.output, f"{text!r} in the output")

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        return self.popen.wait(PATIENCE_S)

    def kill_group(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Recording(list):
    """Asking for a message waits for the first, which DDS may bring long after those of other topics."""

    def __getitem__(self, index):
        if isinstance(index, int):
            wait_until(self.__len__, "a first message")
        return super().__getitem__(index)


class Graph:
    def __init__(self, folder, quiet=False):
        self.folder, self._quiet = folder, quiet
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.processes = []

    def __enter__(self):
        import rclpy
        from rclpy.executors import SingleThreadedExecutor
        from rclpy.signals import SignalHandlerOptions

        from hefes_ros.ros.waking import waker

        self.context = rclpy.Context()
        rclpy.init(args=[], context=self.context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("probe", namespace=self.namespace, context=self.context)
        self._executor = SingleThreadedExecutor(context=self.context)
        self._executor.add_node(self.node)
        self._done = threading.Event()
        self._wake = waker(self.node)
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        """The probe goes first: Fast DDS can crash as it closes just after a peer was killed."""
        from rclpy.action import ActionClient

        try:
            self._done.set()
            self._wake()
            self._thread.join()
            self._executor.shutdown()
            for client in [each for each in self.node.waitables if isinstance(each, ActionClient)]:
                client.destroy()  # or it keeps the node on the graph until it is collected
            self.node.destroy_node()
            self.context.try_shutdown()
        finally:
            for process in self.processes:
                process.kill_group()
                if not self._quiet:
                    print(process.output)  # pytest shows it on a failure
            remove_dead_segments()

    def _spin(self):
        while not self._done.is_set():
            self._executor.spin_once()

    def start(self, *arguments, inside=()):
        self.processes.append(Process(arguments, self.folder, inside))
        return self.processes[-1]

    def start_node(self, *names, inside=(), **parameters):
        options = [word for name, value in parameters.items() for word in ("-p", f"{name}:={_as_yaml(value)}")]
        return self.start("node", *names, "--ros-args", "-r", f"__ns:={self.namespace}", *options, inside=inside)

    def record(self, kind, topic, qos):
        """A list that grows by each message."""
        messages = Recording()
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def publisher(self, kind, topic, qos):
        """Returns once somebody listens."""
        publisher = self.node.create_publisher(kind, topic, qos)
        wait_until(publisher.get_subscription_count, f"a subscriber to {topic}")
        return publisher

    def call(self, kind, service, request=None):
        client = next((known for known in self.node.clients if known.srv_name == service), None)
        is_new = client is None
        client = client or self.node.create_client(kind, service)
        wait_until(client.service_is_ready, f"the service {service}")
        # DDS tells the client first that they have met. Until it has told the server, answers are lost.
        time.sleep(_MEETING_S * is_new)
        futures, asked_at = [], -math.inf

        def answered():
            nonlocal asked_at
            if time.monotonic() - asked_at > _LOST_AFTER_S:
                futures.append(client.call_async(request or kind.Request()))
                asked_at = time.monotonic()
            return next((future for future in futures if future.done()), None)

        return wait_until(answered, f"an answer from {service}").result()


def _as_yaml(value):
    return json.dumps(value, default=str)
