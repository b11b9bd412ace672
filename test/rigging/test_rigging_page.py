import json
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from random import Random

import numpy as np
import pytest
import yaml
from fuzz.mutator import SCALE, mutate_message
from support.bare_heads import OWN_POINTS, click_key_points, drag, previewed, spot_of, write_rigging
from support.browser import picture_of, until

from hefes_ros.avatar.rigging.picks import read_vertices
from hefes_ros.formats.heads import load_head

pytest.importorskip("aiohttp")
pytest.importorskip("nicegui")
SIZE = (1240, 760)


@pytest.fixture
def folder(tmp_path, own_obj):
    (heads := tmp_path / "heads").mkdir()
    shutil.copy(own_obj, heads)
    return heads


@pytest.fixture
def address(folder):
    from hefes_ros.studio.mesh_folder import MeshFolder
    from hefes_ros.studio.rig_routes import RigRoutes
    from hefes_ros.studio.web import Server, new_app

    app = new_app()
    RigRoutes(MeshFolder(folder)).add_to(app)
    with Server(app) as server:
        yield server.address


@pytest.fixture
def page(open_page, address, folder):
    write_rigging(folder / "head.yaml", "head.obj", OWN_POINTS)
    page = open_page(f"{address}rig", SIZE)
    page.get_by_role("link", name="head.obj").click()
    page.get_by_text("41 points").wait_for()
    return page


def saved(page, file):
    page.get_by_text("not saved").wait_for()
    page.keyboard.press("Control+s")
    page.get_by_text("not saved").wait_for(state="detached")
    return yaml.safe_load(file.read_text())


def ask(address, route, headers=(), text="", **body):
    request = urllib.request.Request(f"{address}api/rig/{route}", (text or json.dumps(body)).encode(), dict(headers))
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return answer.status, answer.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def test_nine_clicks_in_the_commands_page_rig_a_head(open_page, folder, own):
    command = [sys.executable, "-m", "hefes_ros.cli", "rig", str(folder / "head.obj")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        try:
            page = open_page(running.stdout.readline().split()[-1], SIZE)
            click_key_points(page, OWN_POINTS)
            page.get_by_text("41 points").wait_for()
            smiling = picture_of(previewed(page)).astype(int)
            page.get_by_label("Expression").select_option("surprise")
            until(page, lambda: (np.abs(picture_of(previewed(page)) - smiling).max(axis=2) > 40).sum() > 500)
            points = saved(page, folder / "head.yaml")["points"]
        finally:
            running.terminate()
    assert running.returncode == 0
    assert (
        max(np.linalg.norm(own.mesh.points[points[name]] - own.mesh.points[at]) for name, at in OWN_POINTS.items()) < 5
    )
    head = load_head(str(folder / "head.yaml"))
    assert (head.landmarks({"AU12": 1})["mouth_corner_left"] - head.landmarks({})["mouth_corner_left"])[1] > 0.005


def test_a_drag_is_mirrored_undone_in_one_step_and_kept_over_a_reload(page, folder):
    cheek, twin = OWN_POINTS["5.1"], OWN_POINTS["5.2"]
    drag(page, spot_of(page, OWN_POINTS["5.3"]), spot_of(page, cheek))
    page.get_by_text("not saved").wait_for()
    page.keyboard.press("Control+z")
    page.get_by_text("not saved").wait_for(state="detached")
    page.keyboard.press("Control+y")
    page.reload()
    assert saved(page, folder / "head.yaml")["points"] == OWN_POINTS | {"5.3": cheek, "5.4": twin}


def test_after_orbit_and_zoom_a_click_still_finds_its_vertex(page, folder):
    page.get_by_label("Mirror").uncheck()
    page.get_by_label("Region").select_option("jaw")
    page.get_by_role("button", name="2.11").click()
    x, y = before = spot_of(page, 4103)
    drag(page, (x + 150, y), (x + 60, y - 40))
    page.mouse.move(*spot_of(page, 4103))
    page.mouse.wheel(0, -400)
    until(page, lambda: abs(spot_of(page, 297)[1] - spot_of(page, 4103)[1]) > 330)
    assert spot_of(page, 4103) != pytest.approx(before, abs=10)
    page.mouse.click(*spot_of(page, 4103))
    assert saved(page, folder / "head.yaml")["points"] == OWN_POINTS | {"2.11": 4103}


def test_an_outline_is_filled_and_mirrored(page, folder, own):
    page.get_by_label("Region").select_option("brows")
    page.get_by_role("button", name="Paint area").click()
    x, y = spot_of(page, OWN_POINTS["4.1"])
    drag(page, (x - 20, y + 10), (x + 110, y + 10), (x + 110, y - 120), (x - 20, y - 120))
    areas = {name: read_vertices(text, 9999) for name, text in saved(page, folder / "head.yaml")["areas"].items()}
    listed = [OWN_POINTS["4.1"], *areas["4.1"].tolist()]
    spots = np.array(page.locator(".view").evaluate("(view, listed) => listed.map(view.spotOf)", listed))
    assert np.linalg.norm(spots - spots[0] - (45, -55), axis=1).min() < 30  # far from the stroke
    left, right = (own.mesh.points[areas[name]].mean(axis=0) for name in ("4.1", "4.2"))
    assert left * (-1, 1, 1) == pytest.approx(right, abs=0.5)


def test_saving_asks_before_it_replaces_another_change(page, folder):
    page.keyboard.press("Delete")
    (file := folder / "head.yaml").write_text(edited := file.read_text() + "# mine\n")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("has changed since it was opened, and its comments would be lost").wait_for()
    assert file.read_text() == edited
    page.get_by_role("button", name="Replace").click()
    until(page, lambda: "# mine" not in file.read_text())
    assert "3.7" not in yaml.safe_load(file.read_text())["points"]


def test_the_studio_keeps_to_its_folder_and_its_own_pages(address, folder, own_obj):
    (folder / "link.obj").symlink_to(own_obj)
    write_rigging(folder / "outside.yaml", own_obj, OWN_POINTS)
    for name, cause in (("link.obj", "only inside"), ("outside.yaml", "only inside"), (str(own_obj), "no mesh")):
        status, text = ask(address, "open", name=name)
        assert (status, cause in text) == (400, True)
    assert ask(address, "list", {"Origin": "http://localhost:1"})[0] == 403


@pytest.mark.parametrize(
    "body",
    [{"points": []}, {"points": {"2.1": -1}}, {"points": {"x": 1}}, {"points": {"2.1": 1}, "areas": {"2.1": "a"}}],
)
def test_a_bad_question_gets_a_reason_and_writes_nothing(address, folder, own, body):
    known = {"name": "head.obj", "topology": own.mesh.topology, "up": "+y", "forward": "+z", "revision": ""}
    assert ask(address, "save", **known, **body)[0] == 400
    assert not (folder / "head.yaml").exists()


@pytest.mark.timeout(300 * SCALE)
def test_a_damaged_question_is_answered_or_refused(address, own):
    known = {"name": "head.obj", "topology": own.mesh.topology}
    picks = {"points": OWN_POINTS, "areas": {"4.1": [OWN_POINTS["4.1"]]}}
    questions = {
        "propose": picks,
        "area": {"vertices": list(OWN_POINTS.values())[:4], "complete": True, "mirror": [1, 0, 0, 0]},
        "influence": {"key": "", "point": "4.1"},
        "save": picks | {"up": "+y", "forward": "+z", "revision": ""},
    }
    for route, question in questions.items():
        assert ask(address, route, **known, **question)[0] == 200
        for number in range(20 * SCALE):
            text = mutate_message(known | question, Random(number))
            assert ask(address, route, text=text)[0] in (200, 400), (route, text[:2000])
