"""Reads a folder of OBJ files: one at rest, and one with the same vertices for each shape."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.model import Material, Mesh, Model
from hefes_ros.base.errors import FileError, quoted
from hefes_ros.formats.models.reading import LIMITS, Reading, fans, finite, within

_AT_REST = re.compile(r"(?<![a-z])(neutral|basis|base|rest|default)(?![a-z])", re.IGNORECASE)
_MAX_LINES = 4_000_000
_MAX_MATERIALS = 1000


def read_obj(reading: Reading) -> Model:
    """`reading.path` is the folder, or the file at rest in it."""
    with reading.at("folder"):
        files = sorted(path for path in reading.folder.iterdir() if _is_obj(path))
    reading.spend("shapes", len(files))
    neutral = reading.path if not reading.path.is_dir() else _neutral(files, reading)
    with reading.at(neutral.name):
        text = _text(neutral, reading)
        points = _numbers(text, "v", 3, LIMITS["vertices"], reading)
        reading.spend("vertices", len(points))
        triangles, uvs, materials, material_of = _faces(text, len(points), reading)

    def offsets(file: Path) -> Array:
        moved = _numbers(_text(file, reading), "v", 3, LIMITS["vertices"], reading)
        if len(moved) != len(points):
            raise FileError(file, f"has {len(moved):,} vertices, but {neutral.name} has {len(points):,}")
        return moved - points

    shapes = {file.stem: reading.later(file.name, offsets, file) for file in files if file.name != neutral.name}
    return Model([Mesh("", points, triangles, materials, material_of, uvs, shapes=shapes)])


def _is_obj(path: Path) -> bool:
    return path.suffix.lower() == ".obj" and not path.name.startswith(".")


def _neutral(files: list[Path], reading: Reading) -> Path:
    found = [file for file in files if _AT_REST.search(file.stem)] or files
    found = [file for file in found if "neutral" in file.stem.casefold()] or found
    if not files:
        raise reading.error("holds no .obj files; name the head's own file, or a folder of OBJ shapes")
    if len(found) > 1:
        raise reading.error("it is not clear which file is the face at rest; call it neutral.obj, or name that file")
    return found[0]


def _text(file: Path, reading: Reading) -> str:
    content = reading.content(file)
    reading.spend_bytes(len(content))
    if max(content.count(b"\n"), content.count(b"\r")) > _MAX_LINES:
        raise FileError(file, f"passes the limit of {_MAX_LINES:,} lines")
    return "\n" + content.decode("utf-8-sig", errors="replace").replace("\r", "\n")


def _lines(text: str, keyword: str, most: int, reading: Reading) -> list[re.Match[str]]:
    found = list(islice(re.finditer(rf"\n[ \t]*{keyword}[ \t]+([^\n#]*)", text), most + 1))
    if len(found) > most:
        raise reading.error(f"passes the limit of {most:,} '{keyword}' lines in a file")
    return found


def _numbers(text: str, keyword: str, width: int, most: int, reading: Reading) -> Array:
    lines = [line[1][:400] for line in _lines(text, keyword, most, reading) if line[1].strip()]
    return finite(np.loadtxt(lines, usecols=range(width), ndmin=2)) if lines else np.zeros((0, width))


def _faces(text: str, count: int, reading: Reading) -> tuple[Array, Array | None, list[Material], Array]:
    faces = _lines(text, "f", LIMITS["triangles"], reading)
    polygons = []
    for face in faces:
        polygons.append(face[1].split(None, LIMITS["triangles"] + 3))
        reading.spend("triangles", max(len(polygons[-1]) - 2, 0))
    if not faces:
        raise reading.error("has no faces ('f' lines); is it an OBJ file?")
    sizes, starts = np.array([len(polygon) for polygon in polygons]), np.array([face.start() for face in faces])
    corners, polygon_of = fans(sizes)

    def indices(column: int, keyword: str, size: int) -> Array:
        fields = (corner.split("/", 2) for polygon in polygons for corner in polygon)
        written = np.array([int(field[column] or 1) if len(field) > column else 1 for field in fields])
        if (written < 0).any():  # counted back from the line that uses them
            defined = [line.start() for line in _lines(text, keyword, size, reading)]
            written = written + (written < 0) * np.repeat(np.searchsorted(defined, starts) + 1, sizes)
        return within(written - 1, size, "a vertex")[corners]

    uvs = _numbers(text, "vt", 2, 3 * LIMITS["triangles"], reading) * (1, -1) + (0, 1)
    known: dict[str, Material] = {}
    for library in _lines(text, "mtllib", 16, reading):
        known |= _materials(library[1].strip(), reading)
    uses = _lines(text, "usemtl", LIMITS["triangles"], reading)
    names, chosen = np.unique(["", *(use[1].strip()[:100] for use in uses)], return_inverse=True)
    reading.spend("meshes", len(names))
    material_of = chosen[np.searchsorted([use.start() for use in uses], starts)][polygon_of]
    materials = [known.get(name, Material(name)) for name in names.tolist()]
    return indices(0, "v", count), uvs[indices(1, "vt", len(uvs))] if len(uvs) else None, materials, material_of


def _materials(name: str, reading: Reading) -> dict[str, Material]:
    if (file := reading.beside(name)) is None:
        reading.note(f"{quoted(name)} is not in the head's folder, so plain colours take its place")
        return {}
    materials = {}
    with reading.at(file.name):
        for block in re.split(r"\n[ \t]*newmtl[ \t]+", _text(file, reading), maxsplit=_MAX_MATERIALS)[1:]:
            title, *lines = block[:10_000].split("\n")
            given = {words[0].lower(): words[1].strip() for line in lines if len(words := line.split(None, 1)) == 2}
            colour = finite(np.array(given.get("kd", "1").split()[:3], float) * np.ones(3)).clip(0, 1) ** 2.2
            opacity, texture = float(given.get("d", "1").split()[-1]), Material.texture
            if image := given.get("map_kd"):
                texture = reading.texture(image.split()[-1] if image.startswith("-") else image)
                colour = np.ones(3)  # exporters leave it grey or black under a texture
            title = title.strip()[:100]
            materials[title] = Material(title, tuple(colour), opacity, texture, 0.4 * ("map_d" in given))
    return materials
