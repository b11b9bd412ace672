"""The ECS Timeline, in Chromium, on a running face."""

import numpy as np
import pytest
import yaml
from playwright.sync_api import expect
from pytest import approx
from scipy.interpolate import PchipInterpolator
from support.browser import until

from hefes_ros.base.files import config_file, write_atomically
from hefes_ros.base.yaml_file import to_yaml


class Editor:
    def __init__(self, page, face):
        self.page, self.face = page, face

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def open(self, name, tracks=None):
        if tracks:
            write_atomically(self.face.timelines / f"{name}.yaml", to_yaml({"version": 1, "tracks": tracks}))
        self.press("Open")
        self.press(name)
        until(self.page, "document.querySelector('.chart canvas').dataset.series")

    def save(self, name):
        self.press("Save as")
        self.page.locator("dialog input").fill(name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".toast").last).to_have_text(f"Saved {name}.yaml")
        return yaml.safe_load((self.face.timelines / f"{name}.yaml").read_text())["tracks"]

    def spot(self, lane, seconds, value=0.5):
        """On a channel's lane, `value` is the share of its range."""
        self.page.get_by_label(lane, exact=True).scroll_into_view_if_needed()
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        box = self.page.get_by_label(lane, exact=True).bounding_box()
        axis = self.page.locator(".board").evaluate("(board) => ({...board.dataset})")
        x = box["x"] + float(axis["zero"]) + seconds * float(axis["pixelsPerSecond"])
        return x, box["y"] + 7 + (1 - value) * (box["height"] - 14)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()


@pytest.fixture
def editor(face, studio):
    return Editor(studio("timeline"), face)


def test_auto_mode_drags_points_onto_tracks_moves_stretches_undoes_and_survives_a_reload(editor, face, pad_spot):
    page = editor.page
    editor.drag(pad_spot(page, 0.81, 0.51), editor.spot("Track 1", 1))
    editor.drag(pad_spot(page, -0.3, -0.7), editor.spot("Track 1", 6))
    editor.drag(editor.spot("Track 1", 2), editor.spot("Track 1", 1.5))
    editor.drag(editor.spot("Track 1", 2.48), editor.spot("Track 1", 3.98))
    editor.drag(editor.spot("Track 1", 7), editor.spot("New track", 6))
    editor.drag(editor.spot("Track 2", 5.02), editor.spot("Track 2", 4.52))
    page.keyboard.press("Delete")
    for _ in range(2):
        page.keyboard.press("Control+z")
    editor.press("Redo")
    expect(page.locator(".legend")).to_contain_text("smile_left")
    page.reload()
    expect(page.locator(".file-name")).to_have_text("Untitledunsaved")
    eases = {"attack": 0.4, "release": 0.4}
    assert editor.save("story") == {
        "face": [{"at": 0.5, "expression": "happiness", "hold": 2.7, **eases}],
        "track 2": [{"at": 4.5, "affect": approx([-0.3, -0.7], abs=0.02), "hold": 1.7, **eases}],
    }
    expect(page.get_by_text("unsaved")).to_be_hidden()


def test_a_finger_drags_a_point_onto_a_track_and_moves_it(face, studio, pad_spot):
    editor = Editor(studio("timeline", (1024, 768), has_touch=True), face)
    tools = editor.page.context.new_cdp_session(editor.page)

    def swipe(start, end):
        for step, (x, y) in enumerate(np.linspace(start, end, 6).tolist()):
            kind = "touchMove" if step else "touchStart"
            tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(pad_spot(editor.page, -0.63, -0.27), editor.spot("Track 1", 2))
    swipe(editor.spot("Track 1", 3), editor.spot("New track", 3))
    assert editor.save("touched")["track 2"] == [
        {"at": 2, "expression": "sadness", "attack": 0.4, "hold": 1.2, "release": 0.4}
    ]


def test_it_plays_pauses_scrubs_and_stops(editor, face):
    page = editor.page
    editor.open("two", {"face": [{"at": 0, "expression": "happiness"}, {"at": 200, "expression": "fear", "hold": 100}]})
    editor.press("Play")
    until(page, lambda: face.value("AU12L") == approx(0.95))
    editor.press("Pause")
    page.mouse.click(*editor.spot("Ruler", 250))
    until(page, lambda: face.value("AU20L") == approx(0.9))
    expect(page.get_by_role("timer")).to_contain_text("4:")
    page.mouse.click(*editor.spot("Track 1", 250))
    page.get_by_label("Intensity").fill("0.5")
    page.keyboard.press("Enter")
    until(page, lambda: face.value("AU20L") == approx(0.45), "an edit to show during a pause")
    editor.press("Stop")
    until(page, lambda: not face.sources())

    page.mouse.click(*editor.spot("Ruler", 100))
    until(page, lambda: face.value("AU12L") == approx(0.95), "the face to follow the playhead")
    page.reload()
    until(page, lambda: not face.sources(), "a pause to end with its page")


def test_advanced_mode_edits_a_channel_while_it_plays_without_a_jump(editor, face):
    page = editor.page
    clips = {
        "face": [{"at": 0, "expression": "happiness", "hold": 200}],
        "hand": [{"at": 0, "curves": {"AU4": {0: 0.2, 200: 0.2}, "head_yaw": {0: 0, 199: 0.995}}}],
        "more": [{"at": 0, "mode": "add", "curves": {"AU9": {0: 0.3, 200: 0.3}}}],
    }
    editor.open("steady", clips)
    editor.press("Advanced")
    editor.press("Play")
    until(page, lambda: face.value("AU12L") == approx(0.95))
    first = len(face.frames)
    editor.drag(editor.spot("Channel AU4", 0, 0.2), editor.spot("Channel AU4", 0, 0.8))
    until(page, lambda: face.value("AU4L") > 0.6, "the edit to take effect")
    editor.press("Undo")
    until(page, lambda: face.value("AU4L") == approx(0.2, abs=1e-3))
    frames = face.frames[first:]
    times = np.array([frame.header.stamp.sec + frame.header.stamp.nanosec / 1e9 for frame in frames])
    values = dict(zip(frames[0].names, np.array([frame.values for frame in frames]).T, strict=True))
    assert values["AU12L"].min() > 0.5 and values["AU9L"].max() < 0.4  # never let go, and nothing added twice
    assert (np.abs(np.diff(values["AU4L"])) <= 8 * np.diff(times) + 1e-3).all()
    assert values["head_yaw"][-1] - values["head_yaw"][0] == approx(0.005 * (times[-1] - times[0]), abs=0.005)
    editor.press("Stop")


def test_a_channel_of_an_ecs_clip_becomes_keys_that_are_added_moved_and_removed(editor, face):
    page = editor.page
    editor.open("plain", {"face": [{"at": 1, "expression": "happiness", "hold": 4}]})
    editor.press("Advanced")
    expect(page.locator(".keys b")).to_have_text(["AU6", "AU7", "AU12", "AU25", "AU26"])
    page.mouse.click(*editor.spot("Channel AU12", 3, 0.5))
    expect(page.locator(".inspector h2")).to_have_text("Key of AU12")
    page.keyboard.press("ArrowDown")
    page.get_by_label("Add a channel").select_option("head_yaw")
    page.mouse.click(*editor.spot("Channel head_yaw", 2, 0.75))
    expect(page.locator(".inspector h2")).to_have_text("Key of head_yaw")
    tracks = editor.save("by hand")
    curves = tracks["by hand"][0]["curves"]
    assert tracks["face"] == [{"at": 1, "expression": "happiness", "hold": 4}]
    smile, turn = (PchipInterpolator(list(keys), list(keys.values())) for keys in curves.values())
    assert smile([0.5, 1.3, 3, 5.3]) == approx([0, 0.95, 0.45, 0.95], abs=0.04)
    assert turn([0, 2, 5.3]) == approx([0, 0.6, 0], abs=0.04)
    editor.press("Remove the keys of AU12")
    assert list(editor.save("by hand 2")["by hand"][0]["curves"]) == ["head_yaw"]


def test_the_pages_curves_have_scipys_slopes(editor):
    rng = np.random.default_rng(0)
    curves = [np.column_stack([np.cumsum(rng.uniform(0.1, 2, n)), rng.random(n).round(1)]) for n in range(2, 30)]
    slopes = editor.page.evaluate(
        "async (curves) => curves.map((await import('/static/studio/timeline/model.js')).slopesOf)",
        [keys.tolist() for keys in curves],
    )
    for keys, found in zip(curves, slopes, strict=True):
        assert found == approx(PchipInterpolator(*keys.T).derivative()(keys[:, 0]), abs=1e-9)


def test_clips_that_it_cannot_edit_are_kept_whole_and_a_file_is_never_replaced_unasked(editor, face):
    page = editor.page
    original = yaml.safe_load(config_file("timelines/greeting.yaml").read_text())["tracks"]
    original["voice"] = [{"at": 3, "recording": "take.csv", "intensity": 0.5}]  # speech would need espeak-ng
    write_atomically(face.timelines / "take.csv", "time,AU26\n0,0\n1,1\n2,0\n")
    editor.open("hello", original)
    page.mouse.click(*editor.spot("Track 5", 4.8))
    expect(page.locator(".inspector")).to_contain_text("recording take.csv")
    assert editor.save("hello again") == original

    (face.timelines / "hello again.yaml").write_text("# changed elsewhere")
    editor.press("Save")
    expect(page.locator("dialog")).to_contain_text("has changed since it was opened")
    editor.press("Cancel")
    assert (face.timelines / "hello again.yaml").read_text() == "# changed elsewhere"
    editor.press("Save")
    editor.press("Replace")
    until(page, lambda: "tracks" in (face.timelines / "hello again.yaml").read_text())


def test_what_cannot_play_is_explained_as_text(editor, face):
    page = editor.page
    editor.open("marked", {"<img src=x>": [{"at": 0, "expression": "fear"}]})
    page.mouse.click(*editor.spot("Track 1", 0.8))
    page.get_by_label("Name or FACS").fill("hapiness")
    page.keyboard.press("Enter")
    expect(page.locator(".note")).to_contain_text("<img src=x>.expression: unknown expression 'hapiness'; did you mean")
    editor.press("Undo")
    expect(page.locator(".note")).to_be_hidden()
    write_atomically(face.timelines / "out.yaml", "tracks: {a: [{at: 0, recording: ../take.csv}]}")
    editor.press("Open")
    editor.press("out")
    expect(page.locator(".note")).to_contain_text("may name files only inside")
    editor.press("Play")
    expect(page.locator(".toast.error")).to_contain_text("may name files only inside")
    assert not face.sources()


def test_ten_minutes_with_5000_keys_open_edit_and_play(editor, face):
    page, names = editor.page, face.frames[-1].names[:20]
    curves = {name: {round(2.4 * key + n / 10, 1): 0.5 for key in range(250)} for n, name in enumerate(names)}
    editor.open("long", {"long": [{"at": 0, "curves": curves}]})
    editor.press("Advanced")
    editor.drag(editor.spot("Channel AU1L", 240, 0.5), editor.spot("Channel AU1L", 240, 1))
    page.mouse.click(*editor.spot("Ruler", 240))
    until(page, lambda: face.value("AU1L") > 0.8)
    page.reload()
    curves["AU1L"][240] = 1
    assert editor.save("long 2") == {"long": [{"at": 0, "curves": curves}]}
