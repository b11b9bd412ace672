"""`hefes doctor`: checks the install, and a head's ports, boards and wire budget. It moves nothing."""

import argparse
import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from ctypes.util import find_library
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from hefes_ros.base.discovery import describe_reach, keep_local_by_default
from hefes_ros.base.errors import HefesError
from hefes_ros.cli.calibrate_options import add_board_options

if TYPE_CHECKING:  # the robot package needs the libraries whose absence this command must be able to report
    from hefes_ros.robot.parts import Line

_OK, _NOTE, _WARNING, _PROBLEM = "ok", "note", "warning", "PROBLEM"
_Findings = Iterator[tuple[str, str]]
_NEEDED = (
    "numpy",
    "scipy",
    "serial",
    "yaml",
    "rclpy",
    "hefes_ros.msg",
    "diagnostic_msgs.msg",
    "lifecycle_msgs.msg",
    "sensor_msgs.msg",
    "std_srvs.srv",
    "trajectory_msgs.msg",
)
EXTRAS = {  # the package that brings each module
    "avatar": {"open3d": "open3d", "PIL": "pillow"} | ({"meshopt": "meshopt"} if sys.version_info >= (3, 11) else {}),
    "mocap": {"c3d": "c3d"},
    "piper": {"piper": "piper-tts", "onnx": "onnx", "huggingface_hub": "huggingface_hub"},
    "plot": {"matplotlib": "matplotlib"},
    "skin": {"numba": "numba"},
    "studio": {"aiohttp": "aiohttp", "nicegui": "nicegui"},
}
_PROGRAMS = {
    "espeak-ng": ("the default voice", "espeak-ng"),
    "aplay": ("sound", "alsa-utils"),
    "ffmpeg": ("videos", "ffmpeg"),
}
_DRAWING_LIBRARIES = ("EGL", "GL", "gomp", "usb-1.0")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("calibration", nargs="?", type=Path, help="the head to check; without it, only this machine")
    parser.add_argument("--calibration", dest="option", type=Path, help=argparse.SUPPRESS)  # as other commands take it
    add_board_options(parser)
    parser.add_argument("--rate", type=float, default=50.0, help="the frames a second that the wire should carry")


def run(arguments: argparse.Namespace) -> int:
    arguments.calibration = arguments.calibration or arguments.option
    if not arguments.calibration and (arguments.port or arguments.driver):
        raise HefesError("--port and --driver need a calibration; `hefes calibrate new` starts one")
    problems = 0
    for checks in (_install(), _machine(), _head(arguments)):
        try:
            for verdict, text in checks:
                print(f"{verdict:8}{text}", flush=True)
                problems += verdict == _PROBLEM
        except (HefesError, ImportError) as error:
            print(f"{_PROBLEM:8}{error}")
            problems += 1
    return 1 if problems else 0


def _install() -> _Findings:
    missing = []
    for module in _NEEDED:
        try:
            import_module(module)
        except ImportError as error:
            missing.append(module)
            yield _PROBLEM, f"{module} cannot be imported ({error}); run rosdep install, or source the workspace"
    if not missing:
        ros = os.environ.get("ROS_DISTRO") or "from pip"
        yield _OK, f"Python {platform.python_version()}, ROS 2 {ros}, the messages and the libraries"
    yield from _optional_parts()
    keep_local_by_default()
    yield _NOTE, describe_reach()


def _optional_parts() -> _Findings:
    """The robot needs none of them."""
    lacking = {
        extra: [package for module, package in packages.items() if not find_spec(module)]
        for extra, packages in EXTRAS.items()
    }
    if installed := [extra for extra, packages in lacking.items() if not packages]:
        yield _OK, f"optional extras: {', '.join(installed)}"
    for extra, packages in lacking.items():
        if packages:
            yield _NOTE, f"the optional '{extra}' extra needs: pip install {' '.join(packages)}"
    if not lacking["avatar"] and not all(map(find_library, _DRAWING_LIBRARIES)):
        from hefes_ros.avatar.libraries import INSTALL_SYSTEM_LIBRARIES

        yield _WARNING, f"the avatar cannot be drawn without: {INSTALL_SYSTEM_LIBRARIES}"
    for program, (purpose, package) in _PROGRAMS.items():
        if not shutil.which(program):
            yield _NOTE, f"for {purpose}: sudo apt install {package}"


def _machine() -> _Findings:
    from serial.tools.list_ports import comports

    from hefes_ros.robot.memory import latched_stops

    stable_names = {link.resolve(): link for link in Path("/dev/serial/by-id").glob("*")}
    ports = [port for port in comports() if port.hwid != "n/a"]
    for port in ports:
        yield _NOTE, f"serial port {stable_names.get(Path(port.device), port.device)}: {port.description}"
    if not ports:
        yield _NOTE, "no serial port is plugged in"
    for bus in sorted(Path("/dev").glob("i2c-*")):
        yield _NOTE, f"I2C bus {bus}"
    for latch in latched_stops():
        yield _WARNING, f"an emergency stop is on ({latch}); that servo_display's estop_reset ends it"


def _head(arguments: argparse.Namespace) -> _Findings:
    from hefes_ros.robot.boards.choice import protocol_for, wire_shortfall
    from hefes_ros.robot.calibration_file import read_calibration

    if not arguments.calibration:
        return
    calibration = read_calibration(arguments.calibration).rewired(arguments.driver, arguments.port, arguments.baud)
    yield _OK, f"{arguments.calibration} is valid, with {len(calibration.servos)} servos"
    for line in calibration.lines:
        name = f"board {line.name}"
        if line.board.driver.is_ros:
            yield _NOTE, f"{name} is a ROS stack; a running servo_display reports on it in /diagnostics"
            continue
        if shortfall := wire_shortfall(line, arguments.rate):
            yield _WARNING, f"{name}: {shortfall}"
        else:
            yield _OK, f"{name}: the wire carries {protocol_for(line).frames_per_second():.0f} full frames a second"
        yield from ((verdict, f"{name}: {text}") for verdict, text in _board(line))


def _board(line: "Line") -> _Findings:
    from hefes_ros.robot.health import Level
    from hefes_ros.robot.probe import probe
    from hefes_ros.robot.runner import hardware_port

    if not line.board.port:
        yield _PROBLEM, "it has no port; give it one in the calibration, or pass --port"
        return
    device = Path(line.board.port).resolve()
    if line.board.port.startswith(("/dev/ttyUSB", "/dev/ttyACM")):
        yield _NOTE, f"{device} may change when it is plugged in again; a name under /dev/serial/by-id does not"
    if users := _users_of(device):
        yield _PROBLEM, f"{device} is taken by {', '.join(users)}, so the board was not asked"
        return
    health = probe(line, hardware_port(line))
    if health.port_error:
        yield _PROBLEM, health.port_error
        return
    yield _OK, f"{line.board.port} can be opened"
    status = health.status()
    if health.is_silent.any():
        yield _PROBLEM if status.level == Level.ERROR else _WARNING, status.message
    else:
        yield _OK, "it answers for every servo"
    for name, fault in health.servo_faults().items():
        yield _PROBLEM if fault.level == Level.ERROR else _WARNING, f"servo {name}: {fault.message}"
    with suppress(OSError, ValueError):
        timer = Path("/sys/bus/usb-serial/devices", device.name, "latency_timer")
        if (delay_ms := int(timer.read_text())) > 1:
            yield _WARNING, f"its adapter holds each answer for {delay_ms} ms; write 1 to {timer}"


def _users_of(device: Path) -> list[str]:
    """A program that opened the port without a lock shows in no other way. Ptys and I2C buses are shared by design."""
    if device.parent.name == "pts" or device.name.startswith("i2c-"):
        return []
    users = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            for descriptor in (process / "fd").iterdir():
                with suppress(FileNotFoundError):  # closed since it was listed
                    if descriptor.readlink() == device:
                        users.add(f"{(process / 'comm').read_text().strip()} (process {process.name})")
    return sorted(users)
