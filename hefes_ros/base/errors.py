"""The errors that users cause and can mend. Commands print them and nodes log them, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class HefesError(Exception):
    """Its message names the cause and, where it can, the cure."""


class FileError(HefesError):
    def __init__(self, file: object, cause: str, place: str = "") -> None:
        super().__init__(f"{file}, {place}: {cause}" if place else f"{file}: {cause}")
        self.file = file


def quoted(text: str, longest: int = 60) -> str:
    """A user's text, made safe and short enough for a message."""
    return repr(text if len(text) <= longest else text[:longest] + "...")


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else some of them."""
    by_folded = {name.casefold(): name for name in known}
    if nearest := get_close_matches(wrong[:100].casefold(), by_folded, n=1):
        return f"did you mean '{by_folded[nearest[0]]}'?"
    names = list(by_folded.values())
    return "known are: " + (", ".join(names[:24]) or "none") + (", ..." if len(names) > 24 else "")


def require_extra(extra: str, *modules: str) -> None:
    """Says what to install when an optional part's libraries are missing."""
    if missing := [module for module in modules if find_spec(module) is None]:
        packages = " ".join({"PIL": "pillow", "piper": "piper-tts"}.get(module, module) for module in missing)
        raise HefesError(f"this needs the '{extra}' extra of hefes_ros; install it with: pip install {packages}")
