"""The processes of a pipeline and their parameters, for `hefes up` and the launch files alike."""

import re
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.base.files import builtin_file, config_file, typed_path, write_atomically
from hefes_ros.base.yaml_file import read_yaml, to_yaml
from hefes_ros.experiment.setup import Setup, is_emulation, is_pty
from hefes_ros.pipeline.parameter_file import checked_value, read_parameters
from hefes_ros.pipeline.ports import avoid_taken_port
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.studio import require_studio

ARGUMENTS = {
    "namespace": ("/face", "where the nodes and their topics go"),
    "params_file": ("", "a ROS parameter file, such as a copy of config/params.yaml"),
    "calibration": ("", "the robot's calibration; sim has an example head"),
    "port": ("", "the board's serial port; sim takes only a pty, and without one emulates the boards"),
    "driver": ("", "put every servo on one board of this kind"),
    "library": ("", "a folder of expressions, in place of your own"),
    "use_sim_time": ("false", "follow /clock"),
}
_EXPERIMENT_ARGUMENTS = {
    "protocol": ("", "the protocol's file"),
    "results": ("", "the study's folder; by default, one named after the protocol's file"),
    "calibration": ("", "the robot's calibration; without one, the example head is emulated"),
    "port": ("", "the board's serial port; without one, here or in the calibration, the robot is emulated"),
    "emulate": ("false", "rehearse on an emulated robot, although the calibration has ports"),
    "head": ("", "the avatar's head"),
    "operator_host": ("", "the address of the operator's page, in place of 127.0.0.1"),
    "operator_port": ("", "its port; 0 is any free one"),
    "participant_host": ("", "the address of the participant's page, such as this machine's for a tablet"),
    "participant_port": ("", "its port; 0 is any free one"),
}

# These must agree between the nodes that take them, so a value given to one goes to all.
_LIBRARY_USERS = ("synthesis", "animation", "morphing", "mirror", "player", "studio", "experiment")
_SHARED = {
    "calibration": ("servo_display", "behavior", "speech", *_LIBRARY_USERS[1:]),
    "library": _LIBRARY_USERS,
    "builtin_expressions": _LIBRARY_USERS,
    "player": ("speech", "player"),
    "head": ("avatar_display", "studio"),
    "skin": ("avatar_display", "studio"),
}


@dataclass(frozen=True)
class Pipeline:
    namespace: str
    processes: list[list[str]]  # the nodes of each
    parameters: dict[str, dict[str, Any]]  # by node

    def write_parameters(self, folder: Path) -> Path:
        sections = {f"/**/{node}": {"ros__parameters": values} for node, values in self.parameters.items() if values}
        write_atomically(folder / "parameters.yaml", to_yaml(sections))
        return folder / "parameters.yaml"


def arguments_of(name: str) -> dict[str, tuple[str, str]]:
    """Each with its default and its description."""
    if name != "experiment":
        return ARGUMENTS
    return {key: value for key, value in (ARGUMENTS | _EXPERIMENT_ARGUMENTS).items() if key != "use_sim_time"}


def plan_pipeline(name: str, arguments: Mapping[str, str], overrides: Mapping[str, Any] | None = None) -> Pipeline:
    """`arguments` are those of `arguments_of`, and `overrides` are keyed `node.parameter`. Both win over the file."""
    described = read_yaml(builtin_file("pipelines.yaml")).entries()[name]
    processes = [[node.text() for node in process.elements()] for process in described.elements()]
    nodes = [node for process in processes for node in process]
    namespace = "/" + arguments["namespace"].strip("/")
    if not re.fullmatch(r"/|(/[A-Za-z_][A-Za-z0-9_]*)+", namespace):
        raise HefesError(f"namespace {quoted(namespace)}: each part takes letters, digits and _, and no digit first")
    parameters: dict[str, dict[str, Any]] = {node: {} for node in nodes}
    if arguments["params_file"]:
        parameters = read_parameters(typed_path(arguments["params_file"]), namespace, nodes)
    for key, value in (overrides or {}).items():
        node, _, parameter = key.partition(".")
        if node not in nodes:
            raise HefesError(f"{name} has no node {quoted(node)}; {suggestion(node, nodes)}")
        parameters[node][parameter] = checked_value(node, parameter, value)
    _apply_arguments(arguments, parameters)
    _share(parameters)
    if name == "sim":
        _prepare_sim(parameters)
    if name == "experiment":
        _prepare_experiment(arguments, parameters)
    _check_robot(parameters["servo_display"])
    if "studio" in parameters:
        avoid_taken_port("studio", parameters["studio"], "host", "port")
    return Pipeline(namespace, processes, parameters)


def _apply_arguments(arguments: Mapping[str, str], parameters: dict[str, dict[str, Any]]) -> None:
    for key in ("calibration", "library", "port", "driver"):
        if arguments[key]:
            for node in parameters.keys() & _SHARED.get(key, ("servo_display",)):
                parameters[node][key] = arguments[key]
    if _is_on(arguments, "use_sim_time"):
        for values in parameters.values():
            values["use_sim_time"] = True


def _is_on(arguments: Mapping[str, str], key: str) -> bool:
    if (word := arguments.get(key, "false").lower()) not in ("true", "false", "1", "0"):
        raise HefesError(f"{key} is true or false, not {quoted(word)}")
    return word in ("true", "1")


def _prepare_sim(parameters: dict[str, dict[str, Any]]) -> None:
    servo_display = parameters["servo_display"]
    if not servo_display.get("calibration"):
        servo_display["calibration"] = str(config_file("robots/example.yaml"))
        _share(parameters)
    port = str(servo_display.get("port", ""))
    if port and not is_pty(port):
        raise HefesError(f"sim never moves real servos, and {quoted(port)} is not a pty; use the robot pipeline")
    servo_display["emulate"] = not port


def _prepare_experiment(arguments: Mapping[str, str], parameters: dict[str, dict[str, Any]]) -> None:
    require_studio()
    servo_display, experiment = parameters["servo_display"], parameters["experiment"]
    for key in (
        "protocol",
        "results",
        "head",
        "operator_host",
        "operator_port",
        "participant_host",
        "participant_port",
    ):
        if text := arguments[key]:
            is_number = key.endswith("_port") and text.isdecimal()
            experiment[key] = checked_value("experiment", key, int(text) if is_number else text)
    port = str(servo_display.get("port", ""))
    if not servo_display.get("calibration"):
        if port and not is_pty(port):
            raise HefesError("a robot on a port needs its calibration, and none is guessed")
        servo_display["calibration"] = str(config_file("robots/example.yaml"))
        _share(parameters)
    library = experiment.get("library", ""), experiment.get("builtin_expressions", True)
    setup = Setup.read(experiment.get("protocol", ""), servo_display["calibration"], *library)
    has_port = port or any(board.port or board.topic for board in setup.calibration.boards)
    servo_display["emulate"] = bool(servo_display.get("emulate") or _is_on(arguments, "emulate") or not has_port)
    experiment["emulate"] = is_emulation(servo_display["emulate"], port, setup.calibration)
    # The node does this again. Here it refuses a changed protocol or a second process before a servo has moved.
    study = setup.open_study(experiment.get("results", ""), experiment["emulate"], experiment.get("head", ""))
    study.close()
    experiment["results"] = str(study.folder)
    for role in ("operator", "participant"):
        avoid_taken_port("experiment", experiment, f"{role}_host", f"{role}_port")


def _share(parameters: dict[str, dict[str, Any]]) -> None:
    for key, users in _SHARED.items():
        nodes = [node for node in users if node in parameters]
        given = [parameters[node][key] for node in nodes if parameters[node].get(key, "") != ""]
        if any(value != given[0] for value in given):
            raise HefesError(f"{', '.join(nodes)} are given different values of '{key}'; they need the same")
        for node in nodes if given else ():
            parameters[node][key] = given[0]


def _check_robot(servo_display: dict[str, Any]) -> None:
    """One clear error before anything starts, in place of one from each node."""
    if not servo_display.get("calibration"):
        raise HefesError("a robot needs its calibration, and none is guessed; `hefes calibrate new` starts one")
    calibration = read_calibration(Path(str(servo_display["calibration"])))
    wired = calibration.rewired(str(servo_display.get("driver", "")), str(servo_display.get("port", "")))
    if not servo_display.get("emulate"):
        wired.require_ports()


class RestartPolicy:
    """A process that was killed or crashed starts again. One that exits with an error has said why, and would again."""

    _MOST_RESTARTS, _WITHIN_S = 5, 60.0

    def __init__(self) -> None:
        self._restarts: deque[float] = deque(maxlen=self._MOST_RESTARTS)

    def allows(self, return_code: int) -> bool:
        is_looping = (
            len(self._restarts) == self._MOST_RESTARTS and time.monotonic() - self._restarts[0] < self._WITHIN_S
        )
        self._restarts.append(time.monotonic())
        return return_code <= 0 and not is_looping
