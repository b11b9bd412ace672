"""Meshes without shapes, and a hand that picks their points on the rigging page."""

from functools import cache

from scipy.sparse.csgraph import connected_components

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.feature_points import CAGE_VERTICES
from hefes_ros.avatar.geometry import incidence, triangulate
from hefes_ros.avatar.rigging.reference import KEY_POINTS, USED_POINTS
from hefes_ros.base.yaml_file import to_yaml

OWN_POINTS = {name: CAGE_VERTICES[name] for name in USED_POINTS}
# Model-labelled, on MediaPipe's canonical face model
MASK_POINTS = dict(zip(KEY_POINTS, (263, 33, 362, 133, 386, 159, 374, 145, 4, 291, 61, 13, 14, 152), strict=True))


@cache
def own_skin():
    """The default head's cage in millimetres, and the triangles of its skin: no eyes, teeth, tongue or hair."""
    head = load_default_head()
    members = incidence(head.quads, len(head.cage))
    pieces = connected_components(members.T @ members)[1]
    is_skin = pieces[head.quads[:, 0]] == pieces[CAGE_VERTICES["9.3"]]
    return head.cage.astype(float) * 1e3, triangulate(head.quads[is_skin])


def write_obj(path, points, triangles):
    lines = [f"v {x:.6g} {y:.6g} {z:.6g}" for x, y, z in points] + [f"f {a} {b} {c}" for a, b, c in triangles + 1]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")
    return path


def write_rigging(path, model, points, **more):
    path.write_text(to_yaml({"version": 1, "model": str(model), "points": points, **more}))
    return path


def settled(page):
    """The mesh's element, once it shows the latest view."""
    page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
    (view := page.locator('.view[aria-busy="false"]')).wait_for()
    return view


def spot_of(page, vertex):
    view = settled(page)
    box, (x, y) = view.bounding_box(), view.evaluate("(view, vertex) => view.spotOf(vertex)", int(vertex))
    return box["x"] + x, box["y"] + y


def drag(page, *spots, **options):
    page.mouse.move(*spots[0])
    page.mouse.down(**options)
    for spot in spots[1:]:
        page.mouse.move(*spot, steps=3)
    page.mouse.up(**options)


def click_key_points(page, points):
    """Nine clicks. On shut lips they land a little to either side, as a user's do."""
    for name in ("3.7", "3.11", "3.1", "3.3", "9.3", "8.3", "2.2", "2.3", "2.1"):
        page.locator(f'.points [aria-pressed="true"] b:text-is("{name}")').wait_for()
        x, y = spot_of(page, points[name])
        seam = (spot_of(page, points["2.2"])[1] + spot_of(page, points["2.3"])[1]) / 2
        page.mouse.click(x, {"2.2": min(y, seam - 2), "2.3": max(y, seam + 2)}.get(name, y))


def previewed(page):
    page.locator(".preview:not(.stale) .head[data-drawn]").wait_for()
    return page.locator(".preview")
