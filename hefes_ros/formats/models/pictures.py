"""A model's textures, as files that a GLB can hold."""

import io
import warnings
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.model import Picture
from hefes_ros.base.errors import quoted
from hefes_ros.formats.models.glb_writer import GlbWriter
from hefes_ros.formats.models.reading import MAX_TEXTURE_SIDE, Reading

_KEPT = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}
_FORMATS = ("PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF", "DDS")


class Pictures:
    def __init__(self, writer: GlbWriter, reading: Reading, elsewhere: Sequence[Reading] = ()) -> None:
        """`elsewhere` are further folders that the user has named."""
        self._writer, self._reading, self._places = writer, reading, [reading, *elsewhere]
        self.missing: dict[str, None] = {}

    def content(self, picture: Picture) -> bytes | None:
        if picture.embedded:
            return picture.embedded()
        if path := next(filter(None, (place.beside(picture.name) for place in self._places)), None):
            self._reading.spend_bytes(path.stat().st_size)
            return self._reading.content(path)
        self.missing[PureWindowsPath(picture.name).name] = None
        return None

    def add(self, picture: Picture, opacity: Picture | None = None) -> dict[str, Any] | None:
        """A glTF image at the picture's full size. PNG and JPEG stay as they are, unless they gain an opacity."""
        if (content := self.content(picture)) is None or (image := self._decoded(picture, content)) is None:
            return None
        name = PureWindowsPath(picture.name).stem
        kind = next((kind for magic, kind in _KEPT.items() if content.startswith(magic)), None)
        if opacity and opacity.name != picture.name and (mask := self._decoded(opacity, self.content(opacity))):
            image, kind = image.convert("RGBA"), None
            has_alpha = mask.mode == "RGBA" and mask.getextrema()[3][0] < 255
            image.putalpha((mask.getchannel("A") if has_alpha else mask.convert("L")).resize(image.size))
        return self.stored(name, content, kind) if kind else self.add_pixels(name, np.asarray(image))

    def add_pixels(self, name: str, pixels: Array) -> dict[str, Any]:
        from PIL import Image

        Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=3)
        return self.stored(name, file.getvalue(), "image/png")

    def stored(self, name: str, content: bytes, kind: str) -> dict[str, Any]:
        return {"name": name, "mimeType": kind, "bufferView": self._writer.add_bytes(content)}

    def _decoded(self, picture: Picture, content: bytes | None) -> Any:
        from PIL import Image

        if content is None:
            return None
        name = PureWindowsPath(picture.name).name
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                image = Image.open(io.BytesIO(content), formats=_FORMATS)
                if max(image.size) <= MAX_TEXTURE_SIDE:
                    self._reading.spend("megapixels of textures", image.width * image.height / 1e6)
                    return image.convert("RGBA" if "A" in image.mode or "transparency" in image.info else "RGB")
        except Image.DecompressionBombError:
            pass
        except (OSError, SyntaxError, ValueError, EOFError, NotImplementedError):
            self.missing[f"{name} (not a whole picture)"] = None
            return None
        raise self._reading.error(f"the texture {quoted(name)} passes the limit of {MAX_TEXTURE_SIDE} pixels a side")
