"""Writes the channels and parameters of reference.md from the code: `python docs/generate_reference.py`."""

from dataclasses import Field, fields
from importlib import import_module
from pathlib import Path

from hefes_ros.base.files import write_atomically
from hefes_ros.cli.node import NODE_NAMES
from hefes_ros.facs.channels import STANDARD_CHANNELS

PAGE = Path(__file__).with_name("reference.md")
MARK = "<!-- What follows is written by generate_reference.py. -->\n"


def page() -> str:
    lines = ["", "## Parameters", "", "Those marked *live* can be set while the node runs.", ""]
    for name in NODE_NAMES:
        lines += [f"### {name}", "", "| Parameter | Default | Values | |", "|---|---|---|---|"]
        lines += [*map(_parameter_row, fields(import_module(f"hefes_ros.nodes.{name}").Parameters)), ""]
    lines += ["## Channels", "", "| Channel | Range | |", "|---|---|---|"]
    for channel in STANDARD_CHANNELS:
        span = f"{channel.lowest:g}..{channel.highest:g}{'' if channel.facial else ' rad'}"
        if channel.name.endswith("L"):
            lines.append(f"| `{channel.name}`, `{channel.name[:-1]}R` | {span} | {channel.description.split(',')[0]} |")
        elif not channel.name.endswith("R"):
            lines.append(f"| `{channel.name}` | {span} | {channel.description} |")
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def _parameter_row(field: Field) -> str:
    about = field.metadata
    default = str(field.default).lower() if isinstance(field.default, bool) else str(field.default)
    values = "{:g}..{:g}".format(*about["between"]) if about["between"] else ", ".join(filter(None, about["choices"]))
    live = " *Live.*" if about["live"] else ""
    return f"| `{field.name}` | {f'`{default}`' if default else ''} | {values} | {about['description']}{live} |"


if __name__ == "__main__":
    write_atomically(PAGE, page())
