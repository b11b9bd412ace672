"""Draws look.jpg beside this file, in Chromium: `PYTHONPATH=test python docs/images/look.py`."""

from itertools import groupby
from pathlib import Path

from faces import EMOTIONS, captioned
from PIL import Image
from support.browser import chromium
from support.look import camera, serving

from hefes_ros.synthesis.library import Library

FOLDER = Path(__file__).parent
POSES = {name: dict(Library(FOLDER).get(name).action_units) for name in EMOTIONS}
TURNED = {"head_yaw": 0.45, "eye_yaw": -0.3}
# Caption, head, pose and how many pixels the face has moved aside
ROWS = [
    [(name, "", pose, 0) for name, pose in POSES.items()],
    [
        ("turned", "", POSES["happiness"] | TURNED, 85),
        ("turned", "european-man", POSES["anger"] | {name: -angle for name, angle in TURNED.items()}, -85),
        ("child", "african-girl", POSES["surprise"], 0),
        ("old", "asian-older-man", POSES["surprise"], 0),
        ("old", "african-older-woman", POSES["happiness"], 0),
        ("old, at rest", "european-older-man", {}, 0),
    ],
]


def photographs(browser, row, query):
    for name, shots in groupby(row, key=lambda shot: shot[1]):
        with serving(name) as address, browser.new_page(viewport={"width": 720, "height": 900}) as page:
            page.goto(f"{address}?painter=webgl{query}")
            picture = camera(page)
            for *_, pose, shift in shots:
                yield Image.fromarray(picture(pose)).crop((140 + shift, 200, 580 + shift, 740))


if __name__ == "__main__":
    captions, pictures = [], []
    with chromium() as browser:
        for row in ROWS:
            for kind, query in (("simple", "&look=simple"), ("full", "")):
                captions += [f"{caption}: {kind}" for caption, *_ in row]
                pictures += photographs(browser, row, query)
    captioned(captions, pictures, 6, 310, (0, 0, 440, 540), 17).save(FOLDER / "look.jpg", quality=86, optimize=True)
