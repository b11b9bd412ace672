"""`hefes import-face DIR OUT`: the FACE android's calibration and expressions."""

import argparse
from pathlib import Path

from hefes_ros.base.files import write_atomically
from hefes_ros.cli.calibrate_options import add_overwrite_option, refuse_to_overwrite
from hefes_ros.formats.face_robot import import_face
from hefes_ros.synthesis import yaml_format
from hefes_ros.synthesis.library import write_expression
from hefes_ros.timeline.writing import timeline_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder with Config.xml and Expressions/")
    parser.add_argument("out", type=Path, metavar="OUT", help="gets calibration.yaml, expressions/ and timelines/")
    add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> None:
    imported = import_face(arguments.folder)
    calibration_path, library = arguments.out / "calibration.yaml", arguments.out / "expressions"
    expressions = {library / f"{expression.name}.yaml": expression for expression in imported.expressions}
    refuse_to_overwrite(arguments, calibration_path, imported.calibration.text())
    for path, expression in expressions.items():
        refuse_to_overwrite(arguments, path, yaml_format.dumps(expression))
    timelines = {}
    for name, animation in imported.animations.items():
        path = arguments.out / "timelines" / f"{name}.yaml"
        timelines[path] = timeline_text(
            animation, path, " ".join(("Imported from the FACE android.", *animation.notes))
        )
        refuse_to_overwrite(arguments, path, timelines[path])
    calibration = imported.calibration.write(calibration_path)
    for path, expression in expressions.items():
        write_expression(expression, path)
    for path, text in timelines.items():
        write_atomically(path, text)
    print(f"{calibration_path}: {len(calibration.servos)} servos on {len(calibration.boards)} boards")
    print(f"{library}: {', '.join(expression.name for expression in imported.expressions) or 'no expressions found'}")
    if timelines:
        print(f"{arguments.out / 'timelines'}: {', '.join(imported.animations)}")
    for warning in imported.warnings:
        print(f"warning: {warning}")
