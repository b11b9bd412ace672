"""Expressions as the paper's XML: a name, coordinates in pleasure and arousal, and the action units' values."""

from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from hefes_ros.base.errors import FileError, HefesError, suggestion
from hefes_ros.base.xml_file import Element, read_xml
from hefes_ros.facs.channels import fold
from hefes_ros.facs.expression import AffectPoint, Expression, check_action_unit

VERSION = 1
_AXES = ("Pleasure", "Arousal", "Dominance")
# The last three belong to the FACE controller's motions, and say nothing about the expression.
_TAGS = ("Name", "Description", "ECSCoord", "ActionUnits", "RobotChannels", "Duration", "DelayTime", "Priority")


def read(path: Path) -> Expression:
    root = read_xml(path)
    if root.find("ServoMotorsList"):
        raise root.error("holds servo positions, not action units; convert its folder with `hefes import-face`")
    if "version" in root.attributes and root.number("version") > VERSION:
        raise root.error(f"its format version needs a newer hefes_ros; this one reads up to {VERSION}")
    for child in root.children:
        if not any(map(child.is_a, _TAGS)):
            raise child.error(f"unknown element; {suggestion(child.tag, _TAGS)}")
    name, description, own = root.find("Name"), root.find("Description"), root.find("RobotChannels")
    try:
        return Expression(
            name=name.text if name and name.text else path.stem,
            action_units=_values(root.child("ActionUnits"), "ActionUnit"),
            affect=_affect(root.find("ECSCoord")),
            robot_channels=_values(own, "Channel") if own else {},
            description=description.text if description else "",
        )
    except FileError:
        raise
    except HefesError as error:
        raise root.error(str(error)) from None


def dumps(expression: Expression) -> str:
    root = ElementTree.Element("FACEMotion", version=str(VERSION))
    ElementTree.SubElement(root, "Name").text = expression.name
    if expression.description:
        ElementTree.SubElement(root, "Description").text = expression.description
    if expression.affect is not None:
        coordinates = ElementTree.SubElement(root, "ECSCoord")
        for axis, value in zip(_AXES, expression.affect, strict=True):
            ElementTree.SubElement(coordinates, axis).text = repr(float(value))
    _add_values(ElementTree.SubElement(root, "ActionUnits"), "ActionUnit", expression.action_units)
    if expression.robot_channels:
        _add_values(ElementTree.SubElement(root, "RobotChannels"), "Channel", expression.robot_channels)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _affect(coordinates: Element | None) -> AffectPoint | None:
    if coordinates is None:
        return None
    dominance = coordinates.find("Dominance")
    pleasure, arousal = coordinates.child("Pleasure"), coordinates.child("Arousal")
    return AffectPoint(pleasure.number(), arousal.number(), dominance.number() if dominance else 0.0)


def _values(parent: Element, tag: str) -> dict[str, float]:
    values: dict[str, float] = {}
    seen = set()
    for element in parent.children:
        if not element.is_a(tag):
            raise element.error(f"expected <{tag}>")
        name, value = element.child("Name").text, element.child("Value").number()
        if fold(name) in seen:
            raise element.error(f"{name} is given twice")
        if tag == "ActionUnit":
            try:
                check_action_unit(name, value)
            except HefesError as error:
                raise element.error(str(error)) from None
        seen.add(fold(name))
        values[name] = value
    return values


def _add_values(parent: ElementTree.Element, tag: str, values: Mapping[str, float]) -> None:
    for name, value in values.items():
        element = ElementTree.SubElement(parent, tag)
        ElementTree.SubElement(element, "Name").text = name
        ElementTree.SubElement(element, "Value").text = repr(float(value))
