import threading

from support.graph import wait_until

from hefes_ros.ros.background import BackgroundNode
from hefes_ros.ros.waking import waker


def test_every_wake_is_followed_by_a_call_and_one_after_the_end_does_nothing():
    called = threading.Event()
    with BackgroundNode("waking", "/") as background:
        background.node.create_timer(0.001, lambda: None)  # so that waits keep ending
        wake = waker(background.node, called.set)
        for _ in range(2000):
            called.clear()
            wake()
            assert called.wait(20)
    called.clear()
    wake()
    wait_until(lambda: "waker" not in [thread.name for thread in threading.enumerate()])
    assert not called.is_set()
