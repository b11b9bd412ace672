"""Loads whatever can be played. Its readers are imported on first use, so that the player starts quickly."""

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import typed_path
from hefes_ros.timeline.timeline import Stage, Timeline


def load(path: str, text: str, stage: Stage) -> Timeline:
    """A timeline's file, a recording's, or a timeline as text."""
    from hefes_ros.formats.recordings import read_recording
    from hefes_ros.timeline import reading

    if bool(path) == bool(text):
        raise HefesError("give either a path or a timeline")
    if text:
        return reading.parse_timeline(text, stage)
    file = typed_path(path)
    if reading.is_timeline(file):
        return reading.read_timeline(file, stage)
    return reading.timeline_of(read_recording(file, stage.expressions, channels=stage.channels), file, stage)
