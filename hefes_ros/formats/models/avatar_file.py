"""A user's avatar, opened so that it can be written again as GLB with more shapes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import quoted, require_extra
from hefes_ros.formats.heads import read_model
from hefes_ros.formats.models.glb_from_gltf import draft_of_gltf
from hefes_ros.formats.models.glb_from_model import draft_of_model
from hefes_ros.formats.models.glb_writer import GlbWriter
from hefes_ros.formats.models.gltf import GltfScene
from hefes_ros.formats.models.gltf_data import MAGIC, GltfData
from hefes_ros.formats.models.pictures import Pictures
from hefes_ros.formats.models.reading import Reading


class AvatarFile:
    def __init__(self, path: Path, content: bytes = b"") -> None:
        """`content` is a GLB that is in no file, and which `path` only names."""
        self.reading = reading = Reading(path)
        if not content and path.suffix.lower() in (".glb", ".gltf", ".vrm") and not path.is_dir():
            content = reading.content(path)
        is_gltf = content.startswith(MAGIC) or content[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
        self.gltf = GltfData(content, reading) if is_gltf else None
        self.read_scene()

    def read_scene(self) -> None:
        """Again, after `gltf` has been changed."""
        if self.gltf:
            with self.reading.at("scene"):
                scene = GltfScene(self.gltf, self.reading)
                self.model, self._origins = scene.model(), scene.origins
        else:
            self.model = read_model(self.reading)
        if not any(len(mesh.triangles) for mesh in self.model.meshes):
            raise self.reading.error("has no mesh")

    def with_shapes(
        self, shapes: Iterable[tuple[str, Array, bool]], to_metres: Array, texture_folders: Sequence[Path] = ()
    ) -> bytes:
        """Each shape is a name, the model's offsets, and whether it is a stand-in.

        `to_metres` is the 3x3 that stands the model up. glTF stays as it is, and so does without.
        """
        require_extra("avatar", "PIL")
        reading, writer = self.reading, GlbWriter()
        pictures = Pictures(writer, reading, [Reading(folder) for folder in texture_folders])
        with reading.at("scene"):
            if self.gltf:
                draft = draft_of_gltf(self.gltf, self.model, self._origins, reading, writer, pictures)
            else:
                draft = draft_of_model(self.model, np.array(to_metres, float), writer, pictures)
            for shape in shapes:
                draft.add_shape(*shape)
            content = draft.pack()
        if missing := list(pictures.missing):
            which = quoted(missing[0]) + (f" and {len(missing) - 1} more" if missing[1:] else "")
            reading.note(f"left out the textures that were not found, {which}; name their folder with --textures")
        return content
