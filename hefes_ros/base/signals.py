"""Ctrl-C and SIGTERM as a flag, so that a program can finish what it is doing."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    """A thread sets the flag, since Python runs no handler while the main thread waits in C, as it does in rclpy."""
    stop, (inbox, outbox) = threading.Event(), socket.socketpair()
    ignores_hangup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN  # as under nohup
    numbers = [number for number in _STOP_SIGNALS if number != signal.SIGHUP or not ignores_hangup]

    def listen() -> None:
        with inbox:
            while received := inbox.recv(1):
                if received[0] in numbers:
                    stop.set()

    threading.Thread(target=listen, name="signals", daemon=True).start()
    outbox.setblocking(False)
    previous_outbox = signal.set_wakeup_fd(outbox.fileno())
    previous = {number: signal.signal(number, lambda *_: None) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            # A second Ctrl-C must not turn a clean exit into a traceback.
            signal.signal(number, signal.SIG_IGN if stop.is_set() else handler)
        signal.set_wakeup_fd(previous_outbox)
        outbox.close()
