"""`hefes library`: the expressions on disk. A running synthesis node notices changes within a second."""

import argparse
from dataclasses import replace
from pathlib import Path

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import check_output
from hefes_ros.cli.pose_options import add_library_options, open_library
from hefes_ros.facs.expression import AffectPoint, Expression
from hefes_ros.facs.notation import is_notation, parse_notation
from hefes_ros.synthesis import yaml_format
from hefes_ros.synthesis.library import Library, read_expression, write_expression


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def add(name: str, description: str) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=description, description=description)
        add_library_options(action)
        return action

    add("list", "list the expressions and their coordinates").set_defaults(act=_list)

    show = add("show", "print an expression as YAML")
    show.add_argument("name")
    show.set_defaults(act=_show)

    save = add("save", "save an expression to your folder")
    save.add_argument("name")
    save.add_argument("pose", metavar="EXPRESSION", help="FACS notation, or the name of an expression to copy")
    save.add_argument("--affect", nargs="+", type=float, metavar="X", help="anchor it at valence, arousal [dominance]")
    save.set_defaults(act=_save)

    adding = add("import", "add a .yaml or .xml expression to your folder")
    adding.add_argument("file", type=Path)
    adding.set_defaults(act=_import)

    export = add("export", "write an expression as .yaml or as the paper's .xml")
    export.add_argument("name")
    export.add_argument("file", type=Path)
    export.set_defaults(act=_export)

    delete = add("delete", "delete an expression from your folder")
    delete.add_argument("name")
    delete.set_defaults(act=_delete)

    for action in (save, adding, export):
        action.add_argument("--overwrite", action="store_true", help="replace one that is already there")


def run(arguments: argparse.Namespace) -> None:
    arguments.act(arguments)


def _list(arguments: argparse.Namespace) -> None:
    library = open_library(arguments)
    print(f"{'NAME':24} VALENCE AROUSAL DOMINANCE  FROM")
    for name, expression in library.expressions.items():
        point = "{:7.2f} {:7.2f} {:9.2f}".format(*expression.affect) if expression.affect else ""
        print(f"{name:24} {point:25}  {'built in' if library.is_builtin(name) else library.folder}")


def _show(arguments: argparse.Namespace) -> None:
    print(yaml_format.dumps(open_library(arguments).get(arguments.name)), end="")


def _save(arguments: argparse.Namespace) -> None:
    if arguments.affect and len(arguments.affect) not in (2, 3):
        raise HefesError("--affect takes valence and arousal, and perhaps dominance")
    library, affect = _for_writing(arguments), AffectPoint(*arguments.affect) if arguments.affect else None
    if is_notation(arguments.pose):
        expression = Expression(arguments.name, parse_notation(arguments.pose), affect)
    else:
        expression = replace(library.get(arguments.pose), name=arguments.name, affect=affect, description="")
    print(f"saved {library.save(expression, arguments.overwrite)}")


def _import(arguments: argparse.Namespace) -> None:
    print(f"saved {_for_writing(arguments).save(read_expression(arguments.file), arguments.overwrite)}")


def _export(arguments: argparse.Namespace) -> None:
    check_output(arguments.file, arguments.overwrite)
    write_expression(open_library(arguments).get(arguments.name), arguments.file)


def _delete(arguments: argparse.Namespace) -> None:
    print(f"deleted {_for_writing(arguments).delete(arguments.name)}")


def _for_writing(arguments: argparse.Namespace) -> Library:
    """The folder need not exist yet, and another's broken file is no obstacle."""
    return Library(arguments.library, builtin=not arguments.no_builtin)
