"""What a display's `skin` may be. It imports nothing heavy."""

from pathlib import Path

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.base.files import builtin_file, typed_path

SKINS = ("blendshape", "physical")
DEFAULT_RIG = builtin_file("rigs/muscles.yaml")


def muscle_file(skin: str) -> Path | None:
    """The muscle rig that `skin` stands for: the built-in one, the user's own file, or None for blendshapes."""
    if skin in SKINS:
        return DEFAULT_RIG if skin == "physical" else None
    if not skin.lower().endswith((".yaml", ".yml")):
        raise HefesError(f"unknown skin {quoted(skin)}, and not a muscle rig's .yaml file; {suggestion(skin, SKINS)}")
    return typed_path(skin)
