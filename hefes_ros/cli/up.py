"""`hefes up sim` and `hefes up robot`: a whole pipeline, without `ros2 launch`."""

import argparse
import threading
from typing import Any

import yaml

from hefes_ros.base.discovery import describe_reach, keep_local_by_default
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.pipeline.plan import ARGUMENTS, Pipeline, plan_pipeline
from hefes_ros.pipeline.supervisor import Supervisor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", choices=("sim", "robot"), help="sim has emulated boards and the avatar")
    add_pipeline_options(parser, ARGUMENTS)
    parser.add_argument("--demo", action="store_true", help="show the six emotions once the face is up")


def add_pipeline_options(parser: argparse.ArgumentParser, arguments: dict[str, tuple[str, str]]) -> None:
    for name, (default, description) in arguments.items():
        as_switch: dict[str, Any] = {"nargs": "?", "const": "true"} if default == "false" else {}
        parser.add_argument("--" + name.replace("_", "-"), default=default, help=description, **as_switch)
    parser.add_argument(
        "--set", type=_override, action="append", default=[], metavar="NODE.NAME=VALUE", help="any other parameter"
    )


def announced_pipeline(name: str, arguments: argparse.Namespace) -> Pipeline:
    keep_local_by_default()
    pipeline = plan_pipeline(name, vars(arguments), dict(arguments.set))
    print(f"Starting {name} under {pipeline.namespace}. Ctrl-C stops it.", describe_reach(), sep="\n", flush=True)
    return pipeline


def run(arguments: argparse.Namespace) -> None:
    pipeline = announced_pipeline(arguments.pipeline, arguments)
    with stop_on_signals() as stop, Supervisor(pipeline) as supervisor:
        if not arguments.demo:
            supervisor.watch(stop)
            return
        from hefes_ros.cli.demo import demonstrate

        demonstration = threading.Thread(target=demonstrate, args=(pipeline.namespace, stop))
        demonstration.start()
        try:
            supervisor.watch(stop)
        finally:
            stop.set()
            demonstration.join()


def _override(text: str) -> tuple[str, Any]:
    key, has_value, value = text.partition("=")
    if not has_value or "." not in key:
        raise argparse.ArgumentTypeError("write it as in animation.rate=100")
    try:
        typed = yaml.safe_load(value)
    except yaml.YAMLError:
        typed = value
    return key, typed if isinstance(typed, bool | int | float) else value
