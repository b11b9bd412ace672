"""Draws identities.jpg beside this file: `python docs/images/identities.py`."""

from pathlib import Path

from faces import captioned

from hefes_ros.avatar.identities import DEFAULT, read_identities
from hefes_ros.avatar.still import render_stills
from hefes_ros.formats.heads import load_head

if __name__ == "__main__":
    names, friendly = [name for name in read_identities() if name != DEFAULT], {"AU6": 0.25, "AU12": 0.4}
    pictures = [picture for name in names for picture in render_stills(load_head(name), [friendly], 480, 600)]
    sheet = captioned(names, pictures, 6, 240, (20, 0, 460, 570), 16)
    sheet.save(Path(__file__).with_name("identities.jpg"), quality=88, optimize=True)
