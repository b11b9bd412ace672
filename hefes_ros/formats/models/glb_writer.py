"""Packs arrays and JSON into a GLB file."""

import json
import struct
from typing import Any

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.formats.models.gltf_data import BINARY_CHUNK, COMPONENTS, JSON_CHUNK, MAGIC, WIDTHS

VERTEX_DATA, INDEX_DATA = 34962, 34963
_CODES = {np.dtype(kind): code for code, kind in COMPONENTS.items()}
_TYPES = {width: name for name, width in WIDTHS.items()}


class GlbWriter:
    def __init__(self) -> None:
        self._binary = bytearray()
        self._views: list[dict[str, Any]] = []
        self._accessors: list[dict[str, Any]] = []

    def add(self, values: Array, use: int | None = None, is_sparse: bool = False) -> int:
        """Returns the accessor of a row per element. Floats are stored in 32 bits."""
        values = values.reshape(len(values), -1).astype("<f4" if values.dtype.kind == "f" else values.dtype)
        entry = {"componentType": _CODES[values.dtype], "type": _TYPES[values.shape[1]], "count": len(values)}
        columns = np.ascontiguousarray(values.T)  # NumPy is far quicker along long rows
        entry |= {"min": columns.min(axis=1).tolist(), "max": columns.max(axis=1).tolist()}
        if is_sparse:
            rows = np.flatnonzero(columns.any(axis=0)) if values.any() else np.zeros(1, int)
            rows = rows.astype("<u2" if len(values) < 1 << 16 else "<u4")
            indices = {"bufferView": self._view(rows), "componentType": _CODES[rows.dtype]}
            entry["sparse"] = {
                "count": len(rows),
                "indices": indices,
                "values": {"bufferView": self._view(values[rows])},
            }
        else:
            entry["bufferView"] = self._view(values, use)
        self._accessors.append(entry)
        return len(self._accessors) - 1

    def add_bytes(self, content: bytes | memoryview, **fields: Any) -> int:
        """Returns a buffer view."""
        self._views.append(fields | {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(content)})
        self._binary += bytes(content) + bytes(-len(content) % 4)
        return len(self._views) - 1

    @property
    def size(self) -> int:
        return len(self._binary)

    def shape_of(self, accessor: int) -> tuple[int, int]:
        return self._accessors[accessor]["count"], WIDTHS[self._accessors[accessor]["type"]]

    def keep_accessors(self, entries: list[dict[str, Any]]) -> None:
        """Those of another file, whose views have been added in their order."""
        self._accessors += entries

    def pack(self, document: dict[str, Any]) -> bytes:
        data = {
            "accessors": self._accessors,
            "bufferViews": self._views,
            "buffers": [{"byteLength": len(self._binary)}],
        }
        text = json.dumps(document | data, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIII4s", MAGIC, 2, 28 + len(text) + len(self._binary), len(text), JSON_CHUNK)
        return b"".join([header, text, struct.pack("<I4s", len(self._binary), BINARY_CHUNK), self._binary])

    def _view(self, values: Array, use: int | None = None) -> int:
        return self.add_bytes(values.tobytes(), **({"target": use} if use else {}))
