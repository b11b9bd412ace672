"""The stream of action units, as a test wants to look at it."""

from hefes_ros import msg
from hefes_ros.ros import qos
from support.graph import wait_until


class Frames:
    def __init__(self, graph):
        self.messages = graph.record(msg.ActionUnits, "action_units", qos.COMMANDS)

    @property
    def latest(self):
        return dict(zip(self.messages[-1].names, self.messages[-1].values, strict=True)) if self.messages else {}

    def wait_for(self, tolerance=1e-4, **expected):
        def shows():
            latest = self.latest
            return latest and all(abs(latest[name] - value) <= tolerance for name, value in expected.items())

        try:
            wait_until(shows, f"a frame with {expected}")
        except AssertionError as error:
            shown = {name: self.latest.get(name) for name in expected}
            raise AssertionError(f"{error}; the last of {len(self.messages)} has {shown}") from None
