"""The pages in a browser. They are given an interface to the face, and know nothing of ROS."""

from hefes_ros.base.errors import require_extra


def require_studio() -> None:
    """Call it before importing any module of this package. It is quick, and loads nothing."""
    require_extra("studio", "aiohttp", "nicegui")
