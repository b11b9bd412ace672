"""Pictures for keeping, drawn larger and shrunk for finer hair and lashes than a live frame has time for."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hefes_ros.avatar.head import Head, Pose
from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.renderer import Renderer

if TYPE_CHECKING:
    from PIL.Image import Image

_LARGEST_ENLARGED_SIDE = 1280


def render_stills(
    head: Head, poses: Iterable[Pose], width: int, height: int, skin: str = "blendshape", rate: float | None = None
) -> Iterator["Image"]:
    """With a `rate`, the poses are a film's frames, and the skin carries its motion from each to the next."""
    moving = MovingSkin(head, skin)
    enlargement = 2 if max(width, height) <= _LARGEST_ENLARGED_SIDE else 1
    with Renderer(head, width * enlargement, height * enlargement) as renderer:
        from PIL import Image

        for pose in poses:
            offsets = moving.step(pose, 1 / rate) if rate else moving.settle(pose)
            yield Image.fromarray(renderer.render(pose, offsets)).reduce(enlargement)
