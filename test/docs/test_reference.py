"""The manual against the product."""

import re
import runpy
from pathlib import Path

import pytest
from support.graph import wait_until

from hefes_ros.base.files import config_file
from hefes_ros.cli.node import NODE_NAMES
from hefes_ros.pipeline.parameter_file import read_parameters
from hefes_ros.synthesis.library import Library, read_expression
from hefes_ros.timeline.reading import parse_timeline
from hefes_ros.timeline.timeline import Stage

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ROS_OWN = ("rcl_interfaces/", "lifecycle_msgs/", "type_description_interfaces/")
QOS = {
    "reliable": ("RELIABLE", "VOLATILE"),
    "newest": ("BEST_EFFORT", "VOLATILE"),
    "latched": ("RELIABLE", "TRANSIENT_LOCAL"),
}


def test_the_generated_part_of_the_reference_is_current():
    generated = runpy.run_path(str(ROOT / "docs/generate_reference.py"))["page"]()
    assert generated == (ROOT / "docs/reference.md").read_text(), "run python docs/generate_reference.py"


def test_the_listed_names_types_and_qos_are_those_of_a_running_face(graph):
    rows = re.findall(
        r"^\| `([\w/]+)` \| `(\w+/(?:msg|srv|action)/\w+)` \| (\w+) ", (ROOT / "docs/reference.md").read_text(), re.M
    )
    listed = {(name, kind) for name, kind, _ in rows if name != "stimulus_events"}  # only an experiment has that
    overrides = ("studio.port=0", "servo_display.heartbeat_timeout=1", "avatar_display.window=false")
    graph.start("up", "sim", "--namespace", graph.namespace, *(f"--set={each}" for each in overrides))

    def running():
        found = set()
        for name, (kind, *_) in graph.node.get_topic_names_and_types() + graph.node.get_service_names_and_types():
            name = name.removeprefix(graph.namespace + "/")
            if name.startswith("/test_"):
                continue  # an earlier test's face may still be ending
            if name.endswith("/_action/feedback"):
                found.add((name.removesuffix("/_action/feedback"), kind.removesuffix("_FeedbackMessage")))
            elif (
                "/_action/" not in name and not kind.startswith(ROS_OWN) and (name[0] != "/" or name == "/diagnostics")
            ):
                found.add((name, kind))
        return found

    wait_until(lambda: running() >= listed, "every listed name")
    assert running() == listed
    for name, _, read in (row for row in rows if "/msg/" in row[1]):
        topic = name if name[0] == "/" else f"{graph.namespace}/{name}"
        for reader in graph.node.get_subscriptions_info_by_topic(topic):
            assert (reader.qos_profile.reliability.name, reader.qos_profile.durability.name) == QOS[read], name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_examples_can_be_read(tmp_path):
    def first_block(page, language):
        return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]

    for suffix in ("yaml", "xml"):
        (tmp_path / f"example.{suffix}").write_text(first_block("expressions.md", suffix))
        assert read_expression(tmp_path / f"example.{suffix}").action_units["AU12L"] == 0.6
    assert parse_timeline(first_block("timelines.md", "yaml"), Stage(Library().expressions)).duration > 3
    assert read_parameters(config_file("params.yaml"), "/face", NODE_NAMES)["animation"] == {"rate": 50}
