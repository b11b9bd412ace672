"""Moves a head's cage by either model of the skin, so that a display need not know which."""

from typing import Any

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head, Pose, as_pose
from hefes_ros.avatar.skin.choice import muscle_file


class MovingSkin:
    """`step` and `settle` give cage offsets, for `Head.vertices` and `Renderer.render`."""

    def __init__(self, head: Head, kind: str = "blendshape") -> None:
        """`kind` is `blendshape`, `physical` or a muscle rig's file. Raises a HefesError if the head cannot have it."""
        self._head, self._has_begun = head, False
        self._physical: Any = None
        if rig_file := muscle_file(kind):
            from hefes_ros.avatar.skin.physical import PhysicalSkin

            self._physical = PhysicalSkin(head, rig_file)

    @property
    def is_at_rest(self) -> bool:
        """Whether another step in the same pose would change nothing."""
        return self._physical is None or bool(self._physical.is_at_rest)

    def step(self, pose: Pose, elapsed_s: float) -> Array:
        """The next frame. The first one begins at rest in its pose."""
        if self._physical is None or not self._has_begun:
            return self.settle(pose)
        return self._physical.step(as_pose(pose), elapsed_s)

    def settle(self, pose: Pose) -> Array:
        """The pose, held until nothing moves."""
        self._has_begun = True
        return self._head.cage_offsets(pose) if self._physical is None else self._physical.settle(as_pose(pose))
