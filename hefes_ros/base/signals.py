"""Ctrl-C and SIGTERM as a flag, so that a program can finish what it is doing."""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    stop = threading.Event()

    def on_signal(*_: object) -> None:
        # From a bare thread, since this one may have been interrupted while it held the event's lock.
        _thread.start_new_thread(stop.set, ())

    ignores_hangup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN  # as under nohup
    numbers = [number for number in _STOP_SIGNALS if number != signal.SIGHUP or not ignores_hangup]
    previous = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            # A second Ctrl-C must not turn a clean exit into a traceback.
            signal.signal(number, signal.SIG_IGN if stop.is_set() else handler)
