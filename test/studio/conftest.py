import importlib.util

import pytest
from support.browser import browser, open_page  # noqa: F401
from support.graph import Graph, wait_until

from hefes_ros.base.files import config_file

if not (importlib.util.find_spec("aiohttp") and importlib.util.find_spec("nicegui")):
    collect_ignore_glob = ["test_*.py"]


class RunningFace:
    """A whole face with an emulated robot and a studio, and what it publishes."""

    def __init__(self, graph):
        from std_msgs.msg import Bool, String

        from hefes_ros import msg
        from hefes_ros.ros import qos

        self.graph, self.calibration = graph, config_file("robots/example.yaml")
        self.timelines, self.expressions = (graph.folder / "hefes" / name for name in ("timelines", "expressions"))
        graph.start_node("synthesis", "morphing", "player", calibration=self.calibration, player="")
        graph.start_node("animation", calibration=self.calibration)
        self.robot = graph.start_node("servo_display", calibration=self.calibration, emulate=True)
        self.studio = graph.start_node("studio", calibration=self.calibration, port=0)
        self.frames = graph.record(msg.ActionUnits, "action_units", 1000)
        self.standings = graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
        self.duties = graph.record(msg.ServoDuty, "servo_duty", qos.STREAM_IN)
        self.estopped = graph.record(Bool, "estopped", qos.LATCHED)
        self._requests = graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
        addresses = graph.record(String, "studio/address", qos.LATCHED)
        wait_until(lambda: addresses and self.frames and self.duties and self.standings, "the face to start")
        wait_until(lambda: graph.node.count_subscribers("affect") and graph.node.count_publishers("affect"))
        self.address = addresses[0].data

    def send(self, **fields):
        self._requests.publish(self._requests.msg_type(**fields))

    def value(self, channel):
        return self.frames[-1].values[self.frames[-1].names.index(channel)]

    def pulse(self, servo):
        return dict(zip(self.duties[-1].names, self.duties[-1].duty_us, strict=True)).get(servo, 0)

    def sources(self):
        return list(self.standings[-1].sources)


@pytest.fixture(scope="module")
def running_face(tmp_path_factory):
    folder = tmp_path_factory.mktemp("face")
    with pytest.MonkeyPatch.context() as patch, Graph(folder) as graph:
        patch.setenv("XDG_DATA_HOME", str(folder))
        patch.setenv("XDG_STATE_HOME", str(folder))
        running = RunningFace(graph)
        yield running
        assert "Traceback" not in running.studio.output


@pytest.fixture
def face(running_face):
    running_face.send(source="*", mode=3)
    wait_until(lambda: not running_face.sources() and not any(running_face.frames[-1].values), "a face at rest")
    running_face.frames[:-1] = []
    return running_face


@pytest.fixture
def studio(face, open_page):  # noqa: F811
    """`studio("timeline")` opens that tool."""

    def opened(tool="play", size=(1240, 700), **options):
        page = open_page(f"{face.address}#{tool}", size, **options)
        page.locator(f"main.{tool}").wait_for()
        return page

    return opened


@pytest.fixture
def pad_spot():
    def spot(page, valence, arousal, label="Emotional space"):
        box = page.get_by_label(label, exact=True).bounding_box()
        half = box["width"] / 2
        return box["x"] + half + valence * (half - 12), box["y"] + half - arousal * (half - 12)

    return spot
