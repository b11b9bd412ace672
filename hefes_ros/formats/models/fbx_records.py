"""The tree of records in a binary FBX file. Its arrays are unpacked only when they are asked for."""

import struct
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.formats.models.reading import Reading

MAGIC = b"Kaydara FBX Binary"
_SCALARS = {"Y": "<h", "C": "<b", "B": "<b", "I": "<i", "F": "<f", "D": "<d", "L": "<q"}
_ARRAYS = {"f": "<f4", "d": "<f8", "l": "<i8", "i": "<i4", "b": "u1", "c": "u1"}
_MAX_DEPTH = 32


@dataclass(frozen=True)
class Packed:
    kind: np.dtype
    count: int
    is_compressed: bool
    content: memoryview
    reading: Reading

    def unpack(self) -> Array:
        size = self.count * self.kind.itemsize
        self.reading.spend_bytes(size)
        content = zlib.decompressobj().decompress(self.content, size + 1) if self.is_compressed else self.content
        if len(content) != size:
            raise ValueError("an array does not have the length that it states")
        return np.frombuffer(content, self.kind)


@dataclass(frozen=True, eq=False)
class Record:
    kind: str
    values: list[Any] = field(default_factory=list)
    children: list["Record"] = field(default_factory=list)

    def __getitem__(self, kind: str) -> "Record":
        """The first child of that kind, or an empty record."""
        return next((child for child in self.children if child.kind == kind), Record(kind))

    @property
    def name(self) -> str:
        return text_of(self.values[1]).partition("\0")[0]

    def text(self) -> str:
        return text_of(self.values[0]) if self.values else ""

    def array(self, most: int) -> Array:
        if self.values and self.values[0].count > most:
            raise ValueError(f"{self.kind} has {self.values[0].count:,} values, where at most {most:,} belong")
        return self.values[0].unpack() if self.values else np.zeros(0, int)

    def properties(self) -> dict[str, list[Any]]:
        return {entry.text(): entry.values[4:] for entry in self["Properties70"].children}


def text_of(value: memoryview) -> str:
    return bytes(value[:4096]).decode(errors="replace")


def read_records(content: bytes, reading: Reading) -> Record:
    with reading.at("header"):
        (version,) = struct.unpack_from("<I", content, 23)
    if version < 7000:
        raise reading.error(f"is FBX version {version}; export it again as FBX 2011 or later")
    header, view = struct.Struct("<QQQB" if version >= 7500 else "<IIIB"), memoryview(content)

    def value_at(at: int) -> tuple[Any, int]:
        code = chr(content[at])
        if code in _SCALARS:
            return struct.unpack_from(_SCALARS[code], content, at + 1)[0], at + 1 + struct.calcsize(_SCALARS[code])
        if code in "SR":
            end = at + 5 + struct.unpack_from("<I", content, at + 1)[0]
            return view[at + 5 : end], end
        if code not in _ARRAYS:
            raise ValueError(f"a value at byte {at:,} is of no known type")
        count, encoding, length = struct.unpack_from("<III", content, at + 1)
        end = at + 13 + length
        return Packed(np.dtype(_ARRAYS[code]), count, bool(encoding), view[at + 13 : end], reading), end

    def fill(parent: Record, at: int, limit: int, depth: int) -> None:
        while at < limit:
            end, count, _, name_length = header.unpack_from(content, at)
            if not end:
                return
            if end > len(content):
                raise reading.error(f"is cut short: it ends at byte {len(content):,}, inside a record")
            if not at < end <= limit or depth > _MAX_DEPTH:
                raise ValueError(f"the record at byte {at:,} does not fit in its parent, or is nested too deeply")
            at += header.size + name_length
            record = Record(text_of(view[at - name_length : at]))
            if record.kind not in ("AnimationCurve", "AnimationCurveNode"):
                reading.spend("records", 1 + count / 8)
                for _ in range(count):
                    value, at = value_at(at)
                    record.values.append(value)
                fill(record, at, end, depth + 1)
                parent.children.append(record)
            else:
                reading.spend("records", 1)
            at = end

    root = Record("")
    with reading.at("records"):
        fill(root, 27, len(content), 0)
    return root
