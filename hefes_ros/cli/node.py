"""`hefes node NAME --ros-args ...`, the same program as `ros2 run hefes_ros NAME`."""

import argparse
import pkgutil
from importlib import import_module

from hefes_ros import nodes
from hefes_ros.base.discovery import keep_local_by_default
from hefes_ros.base.errors import HefesError, quoted, suggestion

NODE_NAMES = [module.name for module in pkgutil.iter_modules(nodes.__path__)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help=f"{', '.join(NODE_NAMES)}; several share a process")
    parser.add_argument("--ros-args", nargs=argparse.REMAINDER, default=[], help="remappings and parameters")


def run(arguments: argparse.Namespace) -> None:
    for name in arguments.names:
        if name not in NODE_NAMES:
            raise HefesError(f"unknown node {quoted(name)}; {suggestion(name, NODE_NAMES)}")
    keep_local_by_default()
    from hefes_ros.ros.process import run_nodes

    factories = [import_module(f"hefes_ros.nodes.{name}").create for name in arguments.names]
    run_nodes(factories, ["--ros-args", *arguments.ros_args])
