"""Saves, stops and logs on a real file system that has no room left."""

import pytest
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from support.graph import hefes, wait_until
from support.hosts import SmallDisk
from support.robot_face import RobotFace

from hefes_ros import msg, srv
from hefes_ros.client import Face
from hefes_ros.ros import qos


@pytest.fixture
def disk(tmp_path, monkeypatch):
    with SmallDisk(tmp_path / "disk") as small:
        for variable in ("XDG_DATA_HOME", "XDG_STATE_HOME", "ROS_LOG_DIR"):
            monkeypatch.setenv(variable, str(small.folder / variable))
        yield small


def save(graph, name, value):
    expression = msg.Expression(name=name, names=["AU18"], values=[value], anchor=False)
    call = srv.SaveExpression.Request(expression=expression, overwrite=True)
    return graph.call(srv.SaveExpression, "save_expression", call)


def test_a_running_face_refuses_the_save_keeps_the_old_file_and_remembers_a_stop(disk, graph, servos):
    robot = RobotFace(graph, servos, inside=disk.prefix)
    stops = graph.record(Bool, "estopped", qos.LATCHED)
    assert save(graph, "pout", 0.7).success
    disk.fill()
    stored = {path: content for path, content in disk.files().items() if "XDG_DATA_HOME" in path.parts}
    for name in ("pout", "another"):
        answer = save(graph, name, 0.2)
        assert not answer.success and f"{name}.yaml: cannot be written: No space left" in answer.message
    assert stored == {path: content for path, content in disk.files().items() if "XDG_DATA_HOME" in path.parts}
    assert "another" not in graph.call(srv.ListExpressions, "list_expressions").names
    with Face(graph.namespace, timeout=40) as face:
        face.show("pout", priority=255)
        servos.wait_for("stretch_left", AU18=0.7)

    assert graph.call(Trigger, "estop").message == "stopped until estop_reset"
    assert robot.is_unharmed()
    heard = len(wait_until(lambda: stops and stops[-1].data and stops))
    robot.kill("servo_display")
    wait_until(lambda: len(stops) > heard, "the new node")
    assert stops[-1].data

    disk.free()
    assert save(graph, "another", 0.2).success


def test_a_face_starts_on_a_full_disk(disk, graph, servos):
    disk.fill()
    robot = RobotFace(graph, servos, inside=disk.prefix)
    with Face(graph.namespace, timeout=40) as face:
        face.show("26", priority=255)
        servos.wait_for("jaw", AU26=1)
    assert robot.is_unharmed()


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("take.csv", ["convert", "TIMELINE", "OUT", "--overwrite"]),
        ("take.yaml", ["convert", "TIMELINE", "OUT", "--overwrite"]),
        ("face.xml", ["library", "export", "happiness", "OUT", "--overwrite"]),
        ("head.yaml", ["calibrate", "new", "OUT", "--overwrite"]),
        ("grid.csv", ["grid", "OUT", "--overwrite"]),
        ("take.csv", ["record", "OUT", "--overwrite", "--timeout", "1"]),
    ],
)
def test_a_command_says_that_the_disk_is_full_and_leaves_the_old_file(disk, tmp_path, name, command):
    (timeline := tmp_path / "story.yaml").write_text("version: 1\ntracks: {face: [{at: 0, expression: fear}]}")
    (disk.outside / name).write_text("a day's work")
    disk.fill()
    before = disk.files()
    words = [{"TIMELINE": timeline, "OUT": disk.folder / name}.get(word, word) for word in command]
    result = hefes(*words, inside=disk.prefix)
    assert result.returncode == 1
    assert "cannot be written: No space left" in result.stderr and "Traceback" not in result.stderr
    assert disk.files() == before


def test_a_take_is_rescued_when_the_disk_fills_while_it_is_recorded(disk, graph, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    graph.start_node("animation")
    recorder = graph.start("record", disk.folder / "take.csv", "--namespace", graph.namespace, inside=disk.prefix)
    recorder.wait_for_output("Recording")
    disk.fill()
    assert recorder.stop() == 0
    (rescued,) = tmp_path.glob("hefes-*/take-*.csv")
    assert f"wrote {rescued}" in recorder.output and rescued.read_text().startswith("time,")
