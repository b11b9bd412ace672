import pytest

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import config_file
from hefes_ros.pipeline.plan import ARGUMENTS, plan_pipeline

EXAMPLE = str(config_file("robots/example.yaml"))


def plan(tmp_path, content, name="robot", **given):
    (tmp_path / "params.yaml").write_text(content)
    defaults = {key: default for key, (default, _) in ARGUMENTS.items()}
    return plan_pipeline(name, defaults | {"params_file": str(tmp_path / "params.yaml")} | given).parameters


@pytest.mark.parametrize(
    "section", ["/**", "/**/servo_display", "/face/servo_display", "/*/servo_display", "servo_display"]
)
def test_an_argument_wins_over_the_file_and_the_calibration_reaches_every_node_that_needs_it(tmp_path, section):
    content = f"{section}:\n  ros__parameters: {{calibration: {EXAMPLE}, port: /dev/from_file}}\n"
    parameters = plan(tmp_path, content, port="/dev/from_argument", use_sim_time="True")
    assert parameters["servo_display"]["port"] == "/dev/from_argument"
    assert parameters["animation"]["calibration"] == parameters["morphing"]["calibration"] == EXAMPLE
    assert all(values["use_sim_time"] for values in parameters.values())


def test_another_faces_section_is_not_applied(tmp_path):
    content = "left: {animation: {ros__parameters: {rate: 25}}}\nright: {animation: {ros__parameters: {rate: 100}}}\n"
    assert plan(tmp_path, content, "sim", namespace="left")["animation"]["rate"] == 25


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("animation:\n  rate: 25\n", r"params\.yaml, line 2.*ros__parameters"),
        ("animation:\n  ros__parameters:\n    rat: 25\n", "did you mean 'rate'"),
        ("animation:\n  ros__parameters:\n    rate: 0\n", "line 3.*rate: 0 is outside"),
    ],
)
def test_a_faulty_parameter_file_is_explained_before_anything_starts(tmp_path, content, cause):
    with pytest.raises(HefesError, match=cause):
        plan(tmp_path, content, "sim")
