"""The one way in which every display gets its head."""

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.progress import Progress
from hefes_ros.base.errors import HefesError, quoted


def load_head(name: str = "", progress: Progress | None = None) -> Head:
    """`name` is empty for the default head, an identity's name, or a path."""
    if name:
        raise HefesError(f"unknown head {quoted(name)}")
    return load_default_head(progress=progress)
