"""A glTF file's JSON, and the arrays that its accessors describe."""

import base64
import json
import struct
from functools import cache
from typing import Any
from urllib.parse import unquote

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import HefesError, quoted, require_extra
from hefes_ros.formats.models.reading import Reading, finite, within

MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_HARMLESS = ("KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", *MESHOPT)
_MAX_JSON_VALUES = 4_000_000


class GltfData:
    def __init__(self, content: bytes, reading: Reading) -> None:
        self._reading, self._binary = reading, memoryview(b"")
        self.view, self._buffer = cache(self._read_view), cache(self._read_buffer)
        with reading.at("header"):
            text = self._split(content) if content.startswith(MAGIC) else content
        if sum(map(text.count, (b",", b"[", b"{"))) > _MAX_JSON_VALUES:
            raise reading.error(f"passes the limit of {_MAX_JSON_VALUES:,} values in its JSON")
        with reading.at("JSON"):
            self.json = json.loads(text)
            if not str(self.json["asset"]["version"]).startswith("2."):
                raise reading.error("is not glTF 2; export it again as glTF 2.0")
            for name in self.json.get("extensionsRequired", ()):
                if not name.startswith(_HARMLESS):
                    raise reading.error(f"needs the extension {quoted(name)}; export it again without that")

    def item(self, kind: str, index: int) -> Any:
        if type(index) is not int or not 0 <= index < len(self.json.get(kind, ())):
            raise ValueError(f"there is no entry {str(index)[:20]} among the {kind}")
        return self.json[kind][index]

    def accessor(self, index: int) -> Array:
        """(count, width); normalised integers come as floats."""
        with self._reading.at(f"accessor {str(index)[:20]}"):
            entry = self.item("accessors", index)
            kind, shape = np.dtype(COMPONENTS[entry["componentType"]]), (int(entry["count"]), WIDTHS[entry["type"]])
            self._reading.spend_bytes(4 * shape[0] * shape[1])
            values = self._array(entry, kind, shape) if "bufferView" in entry else np.zeros(shape, kind)
            if changes := entry.get("sparse"):
                if not 0 <= (count := changes["count"]) <= shape[0]:
                    raise ValueError("it has more sparse values than values")
                rows = self._array(changes["indices"], COMPONENTS[changes["indices"]["componentType"]], (count, 1))
                values = values.copy()
                values[within(rows[:, 0], shape[0], "a value")] = self._array(
                    changes["values"], kind, (count, shape[1])
                )
            if entry.get("normalized"):
                return np.maximum(values / np.float32(np.iinfo(kind).max), -1)
            return finite(values) if kind.kind == "f" else values

    def _array(self, entry: Any, kind: Any, shape: tuple[int, int]) -> Array:
        size = np.dtype(kind).itemsize
        stride = self.item("bufferViews", entry["bufferView"]).get("byteStride") or size * shape[1]
        content, start = self.view(entry["bufferView"]), entry.get("byteOffset", 0)
        if stride < 0 or start < 0 or start + stride * (shape[0] - 1) + size * shape[1] > len(content):
            raise ValueError("it reaches past the end of its data")
        return np.ndarray(shape, kind, content, start, (stride, size))

    def _split(self, content: bytes) -> bytes:
        version, length, text_length, kind = struct.unpack_from("<III4s", content, 4)
        if version != 2:
            raise self._reading.error(f"is GLB version {version}; export it again as glTF 2.0")
        if length > len(content):
            raise self._reading.error(f"is cut short: it has {len(content):,} of its {length:,} bytes")
        if kind != JSON_CHUNK or 20 + text_length > length:
            raise ValueError("it does not begin with a whole JSON chunk")
        self._binary = memoryview(content)[28 + text_length : length]
        return content[20 : 20 + text_length]

    def _read_buffer(self, index: int) -> memoryview:
        if (uri := self.item("buffers", index).get("uri")) is None:
            return self._binary
        if uri.startswith("data:"):
            return memoryview(data_of(uri))
        if (path := self._reading.beside(unquote(uri))) is None:
            raise self._reading.error(f"needs {quoted(uri)}, which must be a file in the same folder or below it")
        self._reading.spend_bytes(path.stat().st_size)
        return memoryview(self._reading.content(path))

    def _read_view(self, index: int) -> memoryview:
        entry = self.item("bufferViews", index)
        packed = next(filter(None, map(entry.get("extensions", {}).get, MESHOPT)), None)
        source = packed or entry
        buffer, start, length = self._buffer(source["buffer"]), source.get("byteOffset", 0), source["byteLength"]
        if not 0 <= start <= start + length <= len(buffer):
            raise ValueError(f"buffer view {index} reaches past the end of its buffer")
        return self._unpack(buffer[start : start + length], packed) if packed else buffer[start : start + length]

    def _unpack(self, content: memoryview, packed: Any) -> memoryview:
        try:
            require_extra("avatar", "meshopt")
        except HefesError as error:
            raise self._reading.error(f"is compressed with meshopt, and {error}") from None
        import meshopt

        count, stride, mode = int(packed["count"]), int(packed["byteStride"]), packed["mode"]
        method = packed.get("filter", "NONE")
        self._reading.spend_bytes(count * stride)
        return memoryview(meshopt.decode_gltf_buffer(bytes(content), count, stride, mode, method).tobytes())


def data_of(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2])
