"""Starts a GLB from a user's glTF, with its whole document: also the animations and extensions that we never read."""

import copy
from typing import Any
from urllib.parse import unquote

import numpy as np

from hefes_ros.avatar.imported.model import Model, Picture
from hefes_ros.formats.models.glb_draft import GlbDraft, Part
from hefes_ros.formats.models.glb_writer import GlbWriter
from hefes_ros.formats.models.gltf import Origin
from hefes_ros.formats.models.gltf_data import MESHOPT, GltfData
from hefes_ros.formats.models.pictures import Pictures
from hefes_ros.formats.models.reading import Reading

_NEED_EXTENSIONS = {"webp": "image/webp", "ktx2": "image/ktx2", "avif": "image/avif"}


def draft_of_gltf(
    data: GltfData, model: Model, origins: list[Origin], reading: Reading, writer: GlbWriter, pictures: Pictures
) -> GlbDraft:
    document = copy.deepcopy(data.json)
    for number, view in enumerate(document.get("bufferViews", ())):
        reading.spend_bytes(len(content := data.view(number)))
        writer.add_bytes(content, **{key: view[key] for key in ("byteStride", "target", "name") if key in view})
    writer.keep_accessors(document["accessors"])
    for key in ("extensionsUsed", "extensionsRequired"):
        if kept := [name for name in document.pop(key, ()) if name not in MESHOPT]:
            document[key] = kept
    _embed_images(document, pictures)

    parts: dict[int, dict[int, Part]] = {}
    start = 0
    for mesh, origin in zip(model.meshes, origins, strict=True):
        points, normals = (mesh.attribute(key, "") for key in ("POSITION", "NORMAL"))
        matrices = origin.matrices[:, :3, :3]
        is_flat = np.abs(np.linalg.det(matrices)) < 1e-30  # as when a bone is scaled to nothing, to hide a part
        parts.setdefault(origin.node, {})[origin.primitive] = Part(
            np.arange(start, start := start + len(mesh.points)),
            np.linalg.inv(np.where(is_flat[:, None, None], np.eye(3), matrices)),
            np.array(points, float),
            mesh.triangles,
            None if normals is None else np.array(normals, float).reshape(len(mesh.points), 3),
        )
    return GlbDraft(document, writer, parts, data.accessor)


def _embed_images(document: dict[str, Any], pictures: Pictures) -> None:
    lost = set()
    for number, image in enumerate(document.get("images", ())):
        if not (uri := image.get("uri")) or uri.startswith("data:"):
            continue
        picture = Picture(unquote(uri))
        if kind := _NEED_EXTENSIONS.get(uri.rpartition(".")[2].lower()):
            content = pictures.content(picture)
            stored = pictures.stored(picture.name, content, kind) if content else None
        else:
            stored = pictures.add(picture)
        if stored is None:
            lost.add(number)
        document["images"][number] = stored or pictures.add_pixels(picture.name, np.full((1, 1, 3), 255, np.uint8))
    if lost:
        sources = [[each, *each.get("extensions", {}).values()] for each in document.get("textures", ())]
        unusable = {n for n, listed in enumerate(sources) if any(each.get("source") in lost for each in listed)}
        for material in document.get("materials", ()):
            _drop_textures(material, unusable)


def _drop_textures(owner: dict[str, Any], unusable: set[int]) -> None:
    for key, value in list(owner.items()):
        if isinstance(value, dict):
            if key.endswith("Texture") and value.get("index") in unusable:
                del owner[key]
            else:
                _drop_textures(value, unusable)
