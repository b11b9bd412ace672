"""An action client that may be called while another thread spins its node."""

import threading
from typing import Any

from rclpy.action import ActionClient


class LockedActionClient(ActionClient):
    """rclpy sends a request before it notes that an answer is due, and throws away one that comes in between."""

    def __init__(self, *arguments: Any) -> None:
        self._sending = threading.RLock()
        super().__init__(*arguments)

    def take_data(self) -> Any:
        with self._sending:
            return super().take_data()

    def send_goal_async(self, *arguments: Any, **options: Any) -> Any:
        with self._sending:
            return super().send_goal_async(*arguments, **options)

    def _get_result_async(self, goal_handle: Any) -> Any:
        with self._sending:
            return super()._get_result_async(goal_handle)

    def _cancel_goal_async(self, goal_handle: Any) -> Any:
        with self._sending:
            return super()._cancel_goal_async(goal_handle)
