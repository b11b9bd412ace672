"""`hefes calibrate`: starts a head's calibration, checks it, jogs its servos and fits its curves."""

import argparse
from pathlib import Path
from textwrap import fill

from hefes_ros.base.errors import HefesError
from hefes_ros.cli import calibrate_jog
from hefes_ros.cli.calibrate_options import add_board_options, add_overwrite_option, refuse_to_overwrite
from hefes_ros.formats.maestro_settings import read_maestro_settings
from hefes_ros.formats.servo_sheet import DegreeScale, read_servo_sheet
from hefes_ros.formats.servo_sheet_examples import read_examples
from hefes_ros.robot.advice import advice, unshown_channels
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.calibration_text import Draft, draft_of
from hefes_ros.robot.drivers import DRIVERS
from hefes_ros.robot.fit import fit_curves
from hefes_ros.robot.head import HeadSettings
from hefes_ros.robot.template import small_head

_POOR_FIT = 0.1  # of a servo's travel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    new = actions.add_parser("new", help="start from a small head, a spreadsheet or a Maestro settings file")
    new.add_argument("out", type=Path, metavar="OUT", help="the calibration to write")
    new.add_argument("--from", dest="source", type=Path, metavar="FILE", help="a .csv or .tsv, or Maestro settings")
    new.add_argument("--driver", choices=DRIVERS, help="the kind of board; by default ssc32")
    new.add_argument("--port", help="the board's port")
    new.add_argument("--baud", type=int, help="the board's baud rate")
    new.add_argument("--topic", help="the command topic, for a ros2_control driver")
    new.add_argument(
        "--degrees",
        nargs=3,
        type=float,
        metavar=("FIRST_US", "LAST_US", "SWEEP"),
        help="what a spreadsheet's degrees mean; by default 544 2400 180, as on an Arduino",
    )
    add_overwrite_option(new)
    new.set_defaults(action=_new)

    check = actions.add_parser("check", help="check a calibration, without touching the head")
    check.add_argument("calibration", type=Path)
    add_board_options(check, with_port=False)
    check.set_defaults(action=_check)

    jog = actions.add_parser("jog", help="move one servo slowly")
    calibrate_jog.add_arguments(jog)
    jog.set_defaults(action=calibrate_jog.run)

    fit = actions.add_parser("fit", help="fit the curves to examples")
    fit.add_argument("calibration", type=Path)
    fit.add_argument("examples", type=Path, help="a CSV with a column for each servo and each channel")
    fit.add_argument("out", type=Path, nargs="?", metavar="OUT", help="the calibration to write; without it, a report")
    add_overwrite_option(fit)
    fit.set_defaults(action=_fit)


def run(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _new(arguments: argparse.Namespace) -> None:
    draft = _first_draft(arguments)
    boards = draft.content["boards"]
    if arguments.port and len(boards) > 1:
        raise HefesError(f"one port cannot serve the boards {', '.join(boards)}; give each its own in the new file")
    for board in boards.values():
        board.update({key: value for key in ("port", "baud", "topic") if (value := getattr(arguments, key))})
    refuse_to_overwrite(arguments, arguments.out, draft.text())
    calibration = draft.write(arguments.out)
    print(f"wrote {arguments.out} with {len(calibration.servos)} servos")
    for note in draft.notes:
        print(fill(note, 110))


def _first_draft(arguments: argparse.Namespace) -> Draft:
    driver = DRIVERS[arguments.driver or "ssc32"]
    if arguments.source is None:
        return small_head(driver)
    if arguments.source.suffix.lower() in (".csv", ".tsv"):
        first, last, sweep = arguments.degrees or (DegreeScale.first_us, DegreeScale.last_us, DegreeScale.sweep)
        if not (100 <= min(first, last) < max(first, last) <= 3000 and 0 < sweep <= 360):
            raise HefesError("--degrees takes the pulses at both ends and the angle between them, as in 500 2500 270")
        return read_servo_sheet(arguments.source, driver, DegreeScale(first, last, sweep))
    if arguments.source.suffix.lower() not in (".txt", ".xml"):
        raise HefesError("--from takes a spreadsheet saved as .csv or .tsv, or Maestro settings as .txt or .xml")
    if arguments.driver not in (None, "maestro"):
        raise HefesError("a Maestro settings file makes a Maestro's calibration; leave --driver out")
    return read_maestro_settings(arguments.source)


def _check(arguments: argparse.Namespace) -> None:
    calibration = read_calibration(arguments.calibration).rewired(arguments.driver, "", arguments.baud)
    width = max(len(servo.name) for servo in calibration.servos)
    for board in calibration.boards:
        print(f"board {board.name}: {board.driver.name}, in {board.driver.unit.name}", board.port or board.topic)
        print(f"  {'':{width}}  output   lowest  neutral  highest    speed  channels")
        for servo in (servo for servo in calibration.servos if servo.board == board):
            numbers = "".join(f"{x:9.5g}" for x in (servo.lowest, servo.neutral, servo.highest, servo.speed))
            channels = " ".join("/".join(curve.channels) for curve in servo.curves)
            print(f"  {servo.name:{width}}  {servo.output:6}{numbers}  {channels}")
    for note in advice(calibration, HeadSettings.rate):
        print(f"note: {note}")
    _print_unshown(calibration)
    print(f"{arguments.calibration} is valid")


def _fit(arguments: argparse.Namespace) -> None:
    calibration = read_calibration(arguments.calibration)
    examples, unread = read_examples(arguments.examples, calibration)
    fits = {fit.servo.name: fit for fit in fit_curves(calibration, examples)}
    if not fits:
        raise HefesError(f"{arguments.examples}: no servo moves from one example to the next")
    fitted = calibration.with_servos(fits[s.name].servo if s.name in fits else s for s in calibration.servos)
    width = max(map(len, fits))
    print(f"{'':{width}}    error  left out  unit  channels")
    for name, (servo, error, left_out_error) in fits.items():
        channels = " ".join("/".join(curve.channels) for curve in servo.curves) or "none explains it"
        verdict = "  (a poor fit)" if left_out_error > _POOR_FIT * (servo.highest - servo.lowest) else ""
        print(f"{name:{width}} {error:8.3g} {left_out_error:9.3g}  {servo.unit.name:4}  {channels}{verdict}")
    if kept := [servo.name for servo in calibration.servos if servo.name not in fits]:
        print(fill(f"not moved by the examples, so their curves are kept: {', '.join(kept)}", 110))
    if unread:
        print(fill(f"columns that are neither servos nor channels: {', '.join(unread)}", 110))
    _print_unshown(fitted)
    if arguments.out:
        draft = draft_of(fitted)
        draft.notes.append(f"The curves of {', '.join(fits)} were fitted to {arguments.examples.name}.")
        refuse_to_overwrite(arguments, arguments.out, draft.text())
        draft.write(arguments.out)
        print(f"wrote {arguments.out}")


def _print_unshown(calibration: Calibration) -> None:
    print(fill(f"the head cannot show: {' '.join(unshown_channels(calibration)) or 'nothing'}", 110))
