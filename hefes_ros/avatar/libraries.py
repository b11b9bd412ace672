"""Imports Open3D, or says what to install."""

from typing import Any

from hefes_ros.base.errors import HefesError, require_extra

INSTALL_SYSTEM_LIBRARIES = "sudo apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libgomp1 libusb-1.0-0"


def require_avatar() -> None:
    """Quick, and loads nothing."""
    require_extra("avatar", "open3d", "PIL")


def import_open3d() -> Any:
    require_avatar()
    try:
        import open3d
    except (ImportError, OSError) as error:
        raise missing_graphics(f"Open3D cannot be loaded ({error})") from None
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    return open3d


def missing_graphics(cause: str) -> HefesError:
    return HefesError(f"{cause}; on Debian or Ubuntu, install its system libraries with: {INSTALL_SYSTEM_LIBRARIES}")
