"""An X3D file in X_ITE, the web's X3D browser, served from loopback."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from support.browser import picture_of

SIDE = 400
_PAGE = f"""<!DOCTYPE html><body style="margin:0"><link rel="icon" href="data:,">
<script src="x_ite/x_ite.min.js"></script>
<x3d-canvas style="width:{SIDE}px;height:{SIDE}px"
  splashScreen="false" notifications="false" antialiased="false"></x3d-canvas>
<script>
const X = document.querySelector("x3d-canvas").browser, node = name => X.currentScene.getNamedNode(name);
const loading = X.loadURL(new X3D.MFString("face.x3d")).then(() => true);
async function hold(fraction) {{
  await loading;
  if (node("clock").enabled) {{
    node("clock").enabled = false;
    await X.nextFrame();
  }}
  for (const each of X.currentScene.rootNodes)
    if (each.getNodeTypeName().endsWith("Interpolator")) each.set_fraction = fraction;
  await X.nextFrame();
}}
</script>"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(npm_folder, file):
    """Yields the address of a page that shows the file."""
    with TemporaryDirectory() as folder:
        Path(folder, "index.html").write_text(_PAGE)
        Path(folder, "face.x3d").symlink_to(Path(file).resolve())
        Path(folder, "x_ite").symlink_to(Path(npm_folder, "node_modules/x_ite/dist").resolve())
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/"
            finally:
                server.shutdown()


def picture_at(page, fraction):
    """Stops the clock, and shows this much of its cycle."""
    page.set_default_timeout(300_000)  # a frame takes seconds without a GPU
    page.evaluate("fraction => hold(fraction)", fraction)
    return picture_of(page.locator("x3d-canvas"))
