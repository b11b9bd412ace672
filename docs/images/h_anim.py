"""Draws the pictures of h-anim.md beside this file: `python docs/images/h_anim.py`."""

from pathlib import Path

from hefes_ros.avatar.landmarks.picture import draw_landmarks
from hefes_ros.cli.main import main
from hefes_ros.formats.heads import load_head

if __name__ == "__main__":
    here = Path(__file__).parent
    draw_landmarks(load_head(), 3, here / "h-anim-landmarks.jpg", dpi=95)
    main(["landmarks", "rebuild", "surprise", "--picture", str(here / "h-anim-rebuilt.jpg"), "--overwrite"])
