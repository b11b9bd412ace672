"""Writes a head as X3D 4: an H-Anim figure whose skin has one displacer for each action unit."""

import json
import re
from collections.abc import Mapping
from xml.etree import ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array, ramp, unit, vertex_normals
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.avatar.shading import Shader
from hefes_ros.avatar.view import BACKGROUND
from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import MEGABYTE
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.formats.models.export import Frames, own_attributes, own_extras, unit_normals
from hefes_ros.formats.models.gltf import EXPORT_KEY
from hefes_ros.formats.models.morph_targets import Target
from hefes_ros.formats.models.reading import MAX_FILE_BYTES
from hefes_ros.formats.x3d.names import CORRECTIVE, LEFT_EYE, RIGHT_EYE, ROOT, SKULL
from hefes_ros.formats.x3d.skeleton import Joint, facial_joints

Tag = ElementTree.Element
_PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE X3D PUBLIC "ISO//Web3D//DTD X3D 4.0//EN" "https://www.web3d.org/specifications/x3d-4.0.dtd">
"""
_METRE_DIGITS, _SHARE_DIGITS, _KEY_DIGITS = 5, 3, 9
_LIGHTS = (((0.46, -0.46, -0.76), 0.42), ((-0.7, 0.05, -0.7), 0.2))  # as the avatar's: direction and intensity


def export_x3d(
    head: Head, names: str = "facs", times: Floats | None = None, poses: Floats | None = None, level: int = 3
) -> bytes:
    """As `export_head`. A built-in head gets the landmarks of this level of expression, unless that is 0."""
    frames, joints = Frames(head, names, poses), facial_joints(head)
    document = Tag("X3D", profile="Immersive", version="4.0")
    heading = _add(document, "head")
    _add(heading, "component", name="HAnim", level="2")
    _add(heading, "meta", name="generator", content="hefes_ros")
    scene = _add(document, "Scene")
    _stage(scene)
    humanoid = _add(scene, "HAnimHumanoid", DEF="hanim_face", name="face", version="2.0")
    if names == "facs":
        rig = json.dumps(own_extras(head), separators=(",", ":"))
        _keep(humanoid, "MetadataString", "rig", '"' + re.sub(r'(["\\])', r"\\\1", rig) + '"')
    tags, segments = _skeleton(humanoid, joints)
    displacers = [_displacer(tags[SKULL], target, n, names == "facs") for n, target in enumerate(frames.targets)]
    sites = _sites(head, level, joints, segments) if level and head.margins else []
    _skin(humanoid, head, keeps_all=names == "facs")
    for field, listed in (("joints", tags.values()), ("segments", segments.values()), ("sites", sites)):
        for tag in listed:
            _add(humanoid, tag.tag, USE=tag.attrib["DEF"], containerField=field)
    if times is not None:
        _animate(scene, np.asarray(times, float), frames, displacers, tags)
    ElementTree.indent(document, " ")
    content = (_PROLOGUE + ElementTree.tostring(document, "unicode") + "\n").encode()
    if len(content) > MAX_FILE_BYTES:
        raise HefesError(f"the X3D passes the limit of {MAX_FILE_BYTES // MEGABYTE} MB; lower --rate, or shorten it")
    return content


def _add(parent: Tag, tag: str, **fields: str) -> Tag:
    return ElementTree.SubElement(parent, tag, fields)


def _numbers(values: object, digits: int = 0) -> str:
    """Heads repeat few enough values that it pays to spell each only once."""
    distinct, places = np.unique(np.rint(np.asarray(values, float).ravel() * 10**digits), return_inverse=True)
    spelt = [f"{value:.{digits}f}" for value in (distinct / 10**digits + 0.0).tolist()]
    spelt = [word.rstrip("0").rstrip(".") for word in spelt] if digits else spelt
    return " ".join(np.array(spelt, object)[places].tolist())


def _keep(parent: Tag, kind: str, name: str, value: str) -> None:
    """As metadata, which other programs pass over."""
    if not len(parent) or parent[0].tag != "MetadataSet":
        parent.insert(0, Tag("MetadataSet", name=EXPORT_KEY, containerField="metadata"))
    _add(parent[0], kind, name=name, value=value, containerField="value")


def _stage(scene: Tag) -> None:
    _add(scene, "Background", skyColor=_numbers(BACKGROUND, 2))
    _add(scene, "NavigationInfo", headlight="false", avatarSize="0.05 0.3 0.1", speed="0.2")
    _add(scene, "Viewpoint", description="Face", position="0 -0.02 0.9", centerOfRotation="0 -0.02 -0.05")
    scene[-1].set("fieldOfView", "0.325")
    for direction, intensity in _LIGHTS:
        light = _add(scene, "DirectionalLight", direction=_numbers(direction, 2), intensity=str(intensity))
        light.set("ambientIntensity", "0.28")


def _skeleton(humanoid: Tag, joints: Mapping[str, Joint]) -> tuple[dict[str, Tag], dict[str, Tag]]:
    """The joints and their segments, both by the joint's name."""
    tags: dict[str, Tag] = {}
    segments = {}
    for name, joint in joints.items():
        tag = tags[name] = _add(tags.get(joint.parent, humanoid), "HAnimJoint", DEF=f"hanim_{name}", name=name)
        tag.set("center", _numbers(joint.centre, _METRE_DIGITS))
        if len(held := np.flatnonzero(joint.weights.round(_SHARE_DIGITS))):
            tag.set("skinCoordIndex", _numbers(held))
            tag.set("skinCoordWeight", _numbers(joint.weights[held], _SHARE_DIGITS))
        segments[name] = _add(tag, "HAnimSegment", DEF=f"hanim_{joint.segment}", name=joint.segment)
    tags[ROOT].set("containerField", "skeleton")
    return tags, segments


def _displacer(joint: Tag, target: Target, number: int, keeps_all: bool) -> Tag:
    offsets = target.changes["POSITION"]
    moved = np.flatnonzero(offsets.round(_METRE_DIGITS).any(axis=1))
    name, description = f"{target.name}_action", target.name
    if target.name.endswith(CORRECTIVE):
        name = f"corrective_{number}_action"
    elif target.name in STANDARD.index:
        description = STANDARD.channels[STANDARD.index[target.name]].description
    tag = _add(joint, "HAnimDisplacer", DEF=f"hanim_{name}", name=name, description=description)
    if len(moved):
        tag.attrib |= {"coordIndex": _numbers(moved), "displacements": _numbers(offsets[moved], _METRE_DIGITS)}
    for key in ("_LIGHT", "_CREASE") if keeps_all and not target.name.startswith("lid ") else ():
        changed = np.flatnonzero(target.changes[key].any(axis=1))
        _keep(tag, "MetadataInteger", f"{key}_INDEX", _numbers(changed))
        _keep(tag, "MetadataFloat", key, _numbers(target.changes[key][changed], _SHARE_DIGITS))
    return tag


def _sites(head: Head, level: int, joints: Mapping[str, Joint], segments: Mapping[str, Tag]) -> list[Tag]:
    """Each landmark, in the segment that holds it most, with the vertices of its region."""
    from hefes_ros.avatar.landmarks.places import find_landmarks, find_regions

    regions, sites = find_regions(head, level), []
    for index, (name, vertex) in enumerate(find_landmarks(head, level).items()):
        holder = max(joints, key=lambda joint: joints[joint].weights[vertex])
        site = _add(segments[holder], "HAnimSite", DEF=f"hanim_{name}_pt", name=f"{name}_pt")
        site.set("description", f"LOE {level}, landmark {index + 1}")
        site.set("translation", _numbers(head.points[vertex], _METRE_DIGITS))
        _keep(site, "MetadataInteger", "vertex", str(vertex))
        _keep(site, "MetadataInteger", "region", _numbers(np.flatnonzero(regions == index)))
        sites.append(site)
    return sites


def _skin(humanoid: Tag, head: Head, keeps_all: bool) -> None:
    points = _add(humanoid, "Coordinate", DEF="skin_points", containerField="skinCoord")
    points.set("point", _numbers(head.points, _METRE_DIGITS))
    own = own_attributes(head) | {"NORMAL": unit_normals(head), "COLOR_0": head.colours.clip(0, 1) ** (1 / 2.2)}
    for key, values in own.items() if keeps_all else ():
        if values.any():
            _keep(points, "MetadataFloat", key, _numbers(values, _SHARE_DIGITS))
    normals, colours = _looks(head)
    _add(humanoid, "Normal", DEF="skin_normals", containerField="skinNormal", vector=_numbers(normals, _SHARE_DIGITS))
    shape = _add(humanoid, "Shape", DEF="skin", containerField="skin")
    _add(_add(shape, "Appearance"), "Material", diffuseColor="1 1 1", ambientIntensity="1")
    mesh = _add(shape, "IndexedTriangleSet", index=_numbers(head.triangles))
    _add(mesh, "Coordinate", USE="skin_points")
    _add(mesh, "Normal", USE="skin_normals")
    _add(mesh, "Color", color=_numbers(colours, _SHARE_DIGITS))


def _looks(head: Head) -> tuple[Array, Array]:
    """Normals and sRGB. Displacers move neither, so what a shut lid or an open mouth shows is shaded for that."""
    at_rest = vertex_normals(head.cage, head.quads)
    shut = vertex_normals(head.cage + head.cage_offsets({"AU43": 1.0}), head.quads)
    normals = unit(unit_normals(head) + 0.8 * (head.binding @ (shut - at_rest)))
    opened = {"AU26": 0.7, "AU43": 1.0, "AU10": 0.5}
    sky = (head.light[:, 0] + np.maximum(head.binding @ head.light_offsets(opened)[:, 0], 0.0)).clip(0, 1)
    shade = np.where(head.tissue == Tissue.SKIN, 0.2 + 0.8 * ramp(-0.2, 0.7, sky), 1.0)
    colours = (head.colours * shade[:, None]).clip(0, 1) ** (1 / 2.2)
    colours[head.span(Tissue.MOUTH)] = Shader(head).shade(opened)[1][head.span(Tissue.MOUTH)]
    return normals, colours


def _animate(scene: Tag, times: Floats, frames: Frames, displacers: list[Tag], joints: Mapping[str, Tag]) -> None:
    duration = max(float(times[-1]), 0.001)
    _add(scene, "TimeSensor", DEF="clock", cycleInterval=_numbers(duration, 6), loop="true")
    tracks = [("Scalar", tag, "weight", t.weights[:, None]) for tag, t in zip(displacers, frames.targets, strict=True)]
    tracks.append(("Orientation", joints[SKULL], "rotation", _axes_and_angles(frames.head_turns)))
    if frames.eye_turns is not None:
        turns = _axes_and_angles(frames.eye_turns)
        tracks += [("Orientation", joints[eye], "rotation", turns) for eye in (LEFT_EYE, RIGHT_EYE)]
    # A face that never moves is still an animation, of a head held straight.
    moving = [track for track in tracks if track[3][:, -1].round(4).any()] or tracks[len(displacers) :][:1]
    for kind, target, field, values in moving:
        changes = np.diff(values.round(4), axis=0).any(axis=1)
        is_key = np.append(True, changes) | np.append(changes, True)
        name = f"{target.attrib['name']}_motion"
        keys = {"key": _numbers(times[is_key] / duration, _KEY_DIGITS), "keyValue": _numbers(values[is_key], 4)}
        _add(scene, f"{kind}Interpolator", DEF=name, **keys)
        _add(scene, "ROUTE", fromNode="clock", fromField="fraction_changed", toNode=name, toField="set_fraction")
        _add(scene, "ROUTE", fromNode=name, fromField="value_changed", toNode=target.attrib["DEF"], toField=field)


def _axes_and_angles(turns: Rotation) -> Array:
    vectors = turns.as_rotvec()
    angles = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.hstack([np.where(angles > 1e-6, unit(vectors), (0, 0, 1)), angles])
