"""A GLB in the making, to which shapes are added while all else stays as it is."""

import copy
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array, incidence, unit
from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import MEGABYTE
from hefes_ros.formats.models.glb_writer import GlbWriter
from hefes_ros.formats.models.gltf import STAND_INS_KEY, extra
from hefes_ros.formats.models.reading import LIMITS, MAX_FILE_BYTES

_LEAST_SHARE, _LEAST_TURN = 1e-7, 0.003  # of a mesh's size, and of a normal


@dataclass(frozen=True, eq=False)
class Part:
    """One primitive, in its own space."""

    rows: Array  # its vertices among the model's
    from_model: Array  # 3x3, for offsets: one for each vertex, or one for all
    points: Array
    triangles: Array
    normals: Array | None

    def changes(self, offsets: Array) -> dict[str, Array]:
        moves = offsets[self.rows]
        if moves.any():
            moves = np.einsum("...jk,...k->...j", self.from_model, moves)
            moves[np.abs(moves).max(axis=1) < _LEAST_SHARE * np.ptp(self.points)] = 0.0
        return {"POSITION": moves} | ({} if self.normals is None else {"NORMAL": self._turns(moves)})

    def _turns(self, moves: Array) -> Array:
        """Without these, other programs would light the moved skin as if it were at rest."""
        turns = np.zeros_like(moves)
        is_moved = np.asarray(moves.any(axis=1))
        if len(touched := np.flatnonzero(is_moved[self.triangles].any(axis=1))):
            groups, members, areas, sums = self._smoothing
            change = members[:, touched] @ (_areas(self.points + moves, self.triangles[touched]) - areas[touched])
            rows = np.flatnonzero(np.asarray(change.any(axis=1))[groups])
            before = sums[groups[rows]]
            side = np.sign((before * np.asarray(self.normals)[rows]).sum(axis=1, keepdims=True))
            found = side * (unit(before + change[groups[rows]]) - unit(before))
            turns[rows] = found * (np.abs(found).max(axis=1, keepdims=True) > _LEAST_TURN)
        return turns

    @cached_property
    def _smoothing(self) -> tuple[Array, sparse.csc_matrix, Array, Array]:
        """Vertices that are split only for their UVs must turn alike, or the seam would show."""
        keys = np.hstack([self.points, np.round(np.asarray(self.normals), 2)])
        groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
        members, areas = incidence(groups[self.triangles], int(groups.max()) + 1).T, _areas(self.points, self.triangles)
        return groups, members, areas, members @ areas


def _areas(points: Array, triangles: Array) -> Array:
    a, b, c = points[triangles.T]
    return np.cross(b - a, c - a)


class GlbDraft:
    def __init__(
        self,
        document: dict[str, Any],
        writer: GlbWriter,
        parts: dict[int, dict[int, Part]],
        accessor: Callable[[int], Array] | None = None,
    ) -> None:
        """`parts` are by node and primitive. `accessor` reads what the document had to begin with."""
        self._document, self._writer, self._parts, self._accessor = document, writer, parts, accessor
        self._stand_ins = dict.fromkeys(extra(document, STAND_INS_KEY) or ())
        self._first_counts = {node: len(self._names(node)) for node in parts}
        self._users = Counter(node.get("mesh") for node in document["nodes"])
        self._nothing: dict[tuple[int, int], int] = {}
        self._empty: list[str] = []
        self._count = sum(self._first_counts[node] * len(listed) for node, listed in parts.items())

    def add_shape(self, name: str, offsets: Array, is_stand_in: bool = False) -> None:
        """`offsets` are the model's. It goes to each mesh that it moves, and takes the place of one of its name."""
        self._stand_ins.pop(name, None)
        self._stand_ins |= {name: None} if is_stand_in else {}
        is_placed = False
        for node, parts in self._parts.items():
            changes = {number: part.changes(offsets) for number, part in parts.items()}
            if name in self._names(node) or any(each["POSITION"].any() for each in changes.values()):
                self._put(node, name, changes)
                is_placed = True
        if not is_placed:
            self._empty.append(name)
        if self._writer.size > MAX_FILE_BYTES or self._count > LIMITS["shapes"]:
            most = f"{MAX_FILE_BYTES // MEGABYTE} MB or {LIMITS['shapes']:,} shapes"
            raise HefesError(f"with these shapes it would pass the limit of {most}")

    def pack(self) -> bytes:
        face = max(self._parts, key=lambda node: len(self._names(node)))
        for name in self._empty:  # such as the viseme of silence, which programs still look for
            self._put(face, name, {})
        self._widen_animations()
        if self._stand_ins or extra(self._document, STAND_INS_KEY):
            _extras(self._document)[STAND_INS_KEY] = list(self._stand_ins)
        return self._writer.pack(self._document)

    def _mesh(self, node: int) -> dict[str, Any]:
        return self._document["meshes"][self._document["nodes"][node]["mesh"]]

    def _names(self, node: int) -> list[str]:
        mesh = self._mesh(node)
        first = mesh["primitives"][0]
        names = extra(mesh, "targetNames") or extra(first, "targetNames") or ()
        return [str(names[n]) if n < len(names) else f"shape {n}" for n in range(len(first.get("targets", ())))]

    def _put(self, node: int, name: str, changes: dict[int, dict[str, Array]]) -> None:
        entry, meshes = self._document["nodes"][node], self._document["meshes"]
        if self._users[entry["mesh"]] > 1:  # as two eyes may share one mesh, and yet move apart
            self._users[entry["mesh"]] -= 1
            meshes.append(copy.deepcopy(meshes[entry["mesh"]]))
            entry["mesh"] = len(meshes) - 1
        mesh, names = self._mesh(node), self._names(node)
        slot = names.index(name) if name in names else len(names)
        names[slot : slot + 1] = [name]
        _extras(mesh)["targetNames"] = names
        for number, primitive in enumerate(mesh["primitives"]):
            targets = primitive.setdefault("targets", [])
            wanted = dict.fromkeys(["POSITION", "NORMAL", *(targets[0] if targets else ())])  # some need all alike
            keys = [key for key in wanted if key in primitive["attributes"]]
            given = {key: values for key, values in changes.get(number, {}).items() if values.any()}
            target = {
                key: self._writer.add(given[key], is_sparse=True) if key in given else self._zeros(primitive, key)
                for key in keys
            }
            targets[slot : slot + 1] = [target]
            if extra(primitive, "targetNames"):
                primitive["extras"]["targetNames"] = names
            self._count += 1
        for owner in (mesh, entry):
            if "weights" in owner:
                owner["weights"] += [0] * (len(names) - len(owner["weights"]))

    def _zeros(self, primitive: Any, key: str) -> int:
        count, width = self._writer.shape_of(primitive["attributes"][key])
        shape = count, 3 if key == "TANGENT" else width  # a target leaves out the tangent's sign
        if shape not in self._nothing:
            self._nothing[shape] = self._writer.add(np.zeros(shape), is_sparse=True)
        return self._nothing[shape]

    def _widen_animations(self) -> None:
        """An animation has a weight for every shape of its mesh."""
        for animation in self._document.get("animations", ()):
            samplers, users = animation["samplers"], Counter(each["sampler"] for each in animation["channels"])
            for channel in animation["channels"]:
                node = channel["target"].get("node")
                before = self._first_counts.get(node) if channel["target"]["path"] == "weights" else None
                if before and self._accessor and (added := len(self._names(node)) - before):
                    if users[channel["sampler"]] > 1:
                        users[channel["sampler"]] -= 1
                        samplers.append(dict(samplers[channel["sampler"]]))
                        channel["sampler"] = len(samplers) - 1
                    sampler = samplers[channel["sampler"]]
                    weights = self._accessor(sampler["output"]).reshape(-1, before).astype(np.float32)
                    sampler["output"] = self._writer.add(np.pad(weights, ((0, 0), (0, added))).ravel())


def _extras(entry: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(entry.get("extras"), dict):
        entry["extras"] = {}
    return entry["extras"]
