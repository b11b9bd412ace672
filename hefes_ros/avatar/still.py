"""Pictures for keeping, drawn larger and shrunk for finer hair and lashes than a live frame has time for."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hefes_ros.avatar.head import Head, Pose
from hefes_ros.avatar.renderer import Renderer

if TYPE_CHECKING:
    from PIL.Image import Image

_LARGEST_ENLARGED_SIDE = 1280


def render_stills(head: Head, poses: Iterable[Pose], width: int, height: int) -> Iterator["Image"]:
    enlargement = 2 if max(width, height) <= _LARGEST_ENLARGED_SIDE else 1
    with Renderer(head, width * enlargement, height * enlargement) as renderer:
        from PIL import Image

        for pose in poses:
            yield Image.fromarray(renderer.render(pose)).reduce(enlargement)
