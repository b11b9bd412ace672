"""`hefes experiment FILE`: a whole study, with the pipeline that it needs."""

import argparse
import shlex
import sys
from pathlib import Path

from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.files import config_file, write_atomically
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.cli.up import add_pipeline_options, announced_pipeline
from hefes_ros.experiment import overview
from hefes_ros.experiment.setup import Setup
from hefes_ros.pipeline.plan import arguments_of
from hefes_ros.pipeline.supervisor import Supervisor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shipped = ", ".join(sorted(path.stem for path in config_file("experiments").glob("*.yaml")))
    parser.add_argument("protocol", metavar="FILE", help=f"a protocol, or one that comes with hefes_ros: {shipped}")
    instead = parser.add_argument_group("instead of running it").add_mutually_exclusive_group()
    instead.add_argument("--check", action="store_true", help="check the protocol, and print a summary")
    instead.add_argument(
        "--schedule", nargs="*", metavar="CODE", help="print the trials of these participants, or of all, as CSV"
    )
    instead.add_argument("--copy", type=Path, metavar="NEW", help="copy the protocol to a file of your own")
    add_pipeline_options(parser, {key: value for key, value in arguments_of("experiment").items() if key != "protocol"})


def run(arguments: argparse.Namespace) -> None:
    if arguments.check or arguments.copy or arguments.schedule is not None:
        _inspect(arguments)
        return
    pipeline = announced_pipeline("experiment", arguments)
    with stop_on_signals() as stop, Supervisor(pipeline) as supervisor:
        supervisor.watch(stop)
    print("The same command resumes the study.")
    print(f"For tables and plots: hefes report {shlex.quote(pipeline.parameters['experiment']['results'])}")


def _inspect(arguments: argparse.Namespace) -> None:
    calibration = arguments.calibration or str(config_file("robots/example.yaml"))
    protocol = Setup.read(arguments.protocol, calibration, arguments.library).protocol
    if arguments.check:
        print(overview.summary(protocol))
    elif arguments.copy:
        if arguments.copy.exists():
            raise FileError(arguments.copy, "exists already")
        write_atomically(arguments.copy, protocol.content)
        print(f"wrote {arguments.copy}; edit it, then: hefes experiment {shlex.quote(str(arguments.copy))} --check")
    else:
        for code in arguments.schedule:
            if code not in protocol.participants:
                raise HefesError(f"unknown participant {quoted(code)}; {suggestion(code, protocol.participants)}")
        sys.stdout.writelines(overview.schedule_csv(protocol, arguments.schedule or protocol.participants))
