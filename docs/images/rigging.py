"""Takes the pictures of docs/rigging.md, on the default head's skin without its shapes, eyes, teeth and hair."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from hefes_ros.avatar.still import render_stills
from hefes_ros.formats.heads import load_head
from hefes_ros.synthesis.library import Library

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "test"))
from support import bare_heads as bare  # noqa: E402
from support.browser import chromium  # noqa: E402

EMOTIONS = ("happiness", "sadness", "anger", "fear", "surprise", "disgust")
WIDE, HIGH = 200, 250


def pick(mesh: Path) -> None:
    command = [sys.executable, "-m", "hefes_ros.cli", "rig", mesh.name]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=mesh.parent) as running,
        chromium() as browser,
    ):
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 760})
            page.goto(running.stdout.readline().split()[-1])
            bare.click_key_points(page, bare.OWN_POINTS)
            page.get_by_text("41 points").wait_for()
            page.get_by_role("button", name="Save").click()
            page.get_by_label("Region").select_option("outer lips")
            page.get_by_role("button", name="8.3").click()
            bare.previewed(page)
            page.wait_for_timeout(4000)  # for the messages to fade
            page.screenshot(path=HERE / "rigging-page.jpg", quality=82)
        finally:
            running.terminate()


def draw(rigging: Path) -> None:
    head, sheet = load_head(str(rigging)), Image.new("RGB", (8 * WIDE, 2 * HIGH))
    poses = [*(Library().get(name).action_units for name in EMOTIONS), {"AU43": 1}, {"AU26": 1}]
    for row, skin in enumerate(("blendshape", "physical")):
        for column, still in enumerate(render_stills(head, poses, 300, 400, skin)):
            sheet.paste(still.crop((50, 85, 50 + WIDE, 85 + HIGH)), (column * WIDE, row * HIGH))
    sheet.save(HERE / "rigging-faces.jpg", quality=85)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        pick(bare.write_obj(Path(folder, "head.obj"), *bare.own_skin()))
        draw(Path(folder, "head.yaml"))
