"""All that an experiment needs before it can start, checked once for the command line, the pipeline and the node."""

import os
import platform
from dataclasses import asdict, dataclass
from datetime import datetime
from importlib import metadata
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import MEGABYTE, builtin_file, read_bytes, typed_path
from hefes_ros.base.yaml_file import to_yaml
from hefes_ros.experiment.protocol import AVATARS, MATCHED_AVATAR, ROBOT, Phase, Stimulus, digest
from hefes_ros.experiment.protocol_file import Protocol, find_protocol, read_protocol
from hefes_ros.experiment.study import Study, default_folder
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.synthesis.library import Library
from hefes_ros.timeline.timeline import Stage


def is_pty(port: str) -> bool:
    """It has an emulator at its other end, as that of `hefes emulate` does."""
    return os.path.realpath(port).startswith("/dev/pts/")


def is_emulation(emulate: bool, port: str, calibration: Calibration) -> bool:
    """From the parameters of servo_display."""
    return emulate or all(is_pty(port or board.port) for board in calibration.boards)


@dataclass(frozen=True)
class Setup:
    protocol: Protocol
    calibration: Calibration
    calibration_path: Path

    @classmethod
    def read(cls, protocol: str, calibration: str, library: str = "", builtin_expressions: bool = True) -> "Setup":
        if not protocol or not calibration:
            raise HefesError("an experiment needs a `protocol` and the robot's `calibration`")
        known = Library(library, builtin_expressions)
        if known.problems:  # or a built-in expression would quietly stand in for the user's own
            raise HefesError(f"the library has a faulty file: {known.problems[0]}")
        path = typed_path(calibration)
        robot = read_calibration(path)
        setup = cls(read_protocol(find_protocol(protocol), Stage.of(known.expressions, robot)), robot, path)
        for phase in setup.protocol.design.phases:
            for stimulus in phase.stimuli if {ROBOT, MATCHED_AVATAR} & set(phase.presenters) else ():
                setup._require_servos(phase, stimulus)
        return setup

    def open_study(self, results: str, is_emulated: bool, head: str = "") -> Study:
        folder = typed_path(results).absolute() if results else default_folder(self.protocol, is_emulated)
        design, robot, apparatus = self.protocol.design, "emulated" if is_emulated else "real", {}
        if design.uses(ROBOT):
            apparatus["the robot"] = robot
        if design.uses(ROBOT, MATCHED_AVATAR):  # by its servos, since tuning them is part of any long study
            servos = sorted(self.calibration.index)
            apparatus["the calibration"] = f"one of {len(servos)} servos ({digest(servos)})"
        if design.uses(*AVATARS):
            apparatus["the avatar's head"] = quoted(Path(head).name or "default")
        return Study(folder, self.protocol, robot, apparatus)

    def begin_run(self, study: Study, facts: dict[str, Any]) -> None:
        protocol = self.protocol
        stimuli = {stimulus.name: asdict(stimulus) for phase in protocol.design.phases for stimulus in phase.stimuli}
        library = {
            name: {**(each.affect._asdict() if each.affect else {}), "action_units": dict(each.action_units)}
            | ({"robot_channels": dict(each.robot_channels)} if each.robot_channels else {})
            for name, each in protocol.stage.expressions.items()
        }
        files: dict[str, str | bytes] = {
            "calibration.yaml": read_bytes(self.calibration_path, 16 * MEGABYTE),
            "library.yaml": to_yaml({"version": 1, "expressions": library}, compact_leaves=True),
            "stimuli.yaml": to_yaml(stimuli, compact_leaves=True),
        }
        for key, path in protocol.timeline_files.items():
            files[f"timeline-{key}{path.suffix.lower()}"] = read_bytes(path, 256 * MEGABYTE)
        software = {"hefes_ros": _version(), "python": platform.python_version(), "numpy": np.__version__}
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        study.begin_run({"title": protocol.title, "started": started, **software, **facts}, files)

    def _require_servos(self, phase: Phase, stimulus: Stimulus) -> None:
        channels = self.calibration.channels
        pose = channels.pose(stimulus.pose or {})
        if pose.any() and self.calibration.positions(pose) == self.calibration.positions(np.zeros(len(channels))):
            raise FileError(
                self.protocol.path,
                f"no servo of {self.calibration_path} moves for {quoted(stimulus.name)}",
                f"phase {quoted(phase.name)}",
            )


def _version() -> str:
    """pip records it, and colcon installs package.xml."""
    try:
        return metadata.version("hefes_ros")
    except metadata.PackageNotFoundError:
        manifests = (prefix / "share/hefes_ros/package.xml" for prefix in builtin_file("").parents)
        return next((ElementTree.parse(path).findtext("version", "") for path in manifests if path.exists()), "unknown")
