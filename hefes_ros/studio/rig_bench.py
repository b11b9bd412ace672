"""One mesh on the rigging page. Each public method answers one of the page's questions."""

import uuid
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.mapping import AXES
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.rigging.areas import complete_area
from hefes_ros.avatar.rigging.channels import missing_channels
from hefes_ros.avatar.rigging.fit import Rigged, rig_head
from hefes_ros.avatar.rigging.motion import WITH_AREAS
from hefes_ros.avatar.rigging.picks import Picks, point_named
from hefes_ros.avatar.rigging.proposal import propose, units_of
from hefes_ros.avatar.rigging.reference import KEY_POINTS, REFERENCE, USED_POINTS
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.mpeg4 import FEATURE_POINTS
from hefes_ros.formats.rigging_file import axis_name
from hefes_ros.studio.asked import Asked, is_number
from hefes_ros.studio.head_stream import HeadStream, model_of
from hefes_ros.studio.mesh_folder import Job
from hefes_ros.studio.shelf import WouldOverwrite, replace_revision
from hefes_ros.synthesis.library import Library

_MOST_PREVIEWS = 3
_EMOTIONS = ("happiness", "sadness", "anger", "fear", "surprise", "disgust")
_CHECKS = {"blink": {"AU43": 1.0}, "jaw drop": {"AU26": 1.0}, "pucker": {"AU18": 1.0}}


@dataclass(frozen=True)
class Preview:
    rigged: Rigged
    stream: HeadStream


class Bench:
    def __init__(self, job: Job) -> None:
        self._job, self._mesh, self.topology = job, job.rigging.mesh, job.rigging.mesh.topology
        self.previews: dict[str, Preview] = {}

    def facts(self) -> dict[str, Any]:
        rigging, model, library = self._job.rigging, self._mesh.model, Library()
        up, forward = rigging.mapping.up, rigging.mapping.forward
        return {
            "topology": self.topology,
            "vertices": len(self._mesh.points),
            "triangles": len(self._mesh.triangles),
            "out": str(self._job.out),
            "revision": self._job.revision,
            "up": axis_name(np.array(model.up) if up is None else up),
            "forward": axis_name(np.array(model.forward) if forward is None else forward),
            "points": {name: int(self._mesh.first_copy[vertex]) for name, vertex in rigging.picks.points.items()},
            "areas": {
                name: np.unique(self._mesh.first_copy[area]).tolist() for name, area in rigging.picks.areas.items()
            },
            "key": KEY_POINTS,
            "catalogue": {
                name: vars(point)
                | {"at": REFERENCE[name].tolist(), "used": name in USED_POINTS, "moves": name in WITH_AREAS}
                for name, point in FEATURE_POINTS.items()
            },
            "expressions": {name: dict(library.get(name).action_units) for name in _EMOTIONS} | _CHECKS,
        }

    def surface(self, _: Asked) -> bytes:
        """float32 points, uint32 triangles and uint8 sRGB colours."""
        mesh = self._mesh
        parts = mesh.points.astype("<f4"), mesh.triangles.astype("<u4"), np.rint(255 * mesh.colours()).astype(np.uint8)
        return b"".join(part.tobytes() for part in parts)

    def propose(self, asked: Asked) -> dict[str, Any]:
        return {"points": propose(self._mesh, self._picks(asked).points)}

    def area(self, asked: Asked) -> dict[str, Any]:
        """With its twin, if `mirror` gives a plane: its normal, and its distance from the origin."""
        area, points = self._vertices(asked.fields.get("vertices")), self._mesh.points
        area = complete_area(self._mesh, area) if asked.flag("complete") else area
        if not asked.has("mirror") or not len(area):
            return {"area": area.tolist(), "twin": []}
        if not (isinstance(plane := asked.fields["mirror"], list) and len(plane) == 4 and all(map(is_number, plane))):
            raise HefesError("`mirror` must be four numbers")
        shown = np.unique(self._mesh.triangles)
        images = points[shown] - 2 * np.outer(points[shown] @ plane[:3] - plane[3], plane[:3])
        is_twin = np.isin(shown[cKDTree(points[shown]).query(images)[1]], area)
        return {"area": area.tolist(), "twin": shown[is_twin].tolist()}

    def preview(self, asked: Asked) -> dict[str, Any]:
        picks = self._picks(asked)
        rigged = rig_head(self._mesh, picks, self._job.rigging.mapping, Progress())
        model, key = model_of(rigged.head, asked.text("skin")), uuid.uuid4().hex
        newest = list(self.previews.items())[1 - _MOST_PREVIEWS :]
        self.previews = dict([*newest, (key, Preview(rigged, HeadStream(lambda _: model)))])
        units = units_of(self._mesh, picks.points)
        return {"key": key, "units": units, "missing": missing_channels(rigged.choice), "notes": rigged.notes[1:]}

    def influence(self, asked: Asked) -> bytes:
        """A byte for each vertex."""
        preview, name = self.previews.get(asked.text("key")), point_named(asked.text("point"))
        shares = preview.rigged.influence(name, self._mesh.points) if preview else np.zeros(len(self._mesh.points))
        return np.rint(255 * shares).astype(np.uint8).tobytes()

    def save(self, asked: Asked) -> dict[str, Any]:
        up, forward = (AXES.get(asked.text(key)) for key in ("up", "forward"))
        if up is None or forward is None or up @ forward:
            raise HefesError("up and forward must be two different axes")
        rigging = replace(self._job.rigging, picks=self._picks(asked)).turned(up, forward)
        try:
            return {"revision": replace_revision(self._job.out, rigging.content(self._job.out), asked.text("revision"))}
        except WouldOverwrite as doubt:
            return {"question": str(doubt), "revision": doubt.revision}

    def _picks(self, asked: Asked) -> Picks:
        points, areas = asked.fields.get("points"), asked.fields.get("areas", {})
        if not (isinstance(points, dict) and isinstance(areas, dict) and areas.keys() <= points.keys()):
            raise HefesError("`points` must have a vertex for each name, and `areas` a list for some of those")
        vertices = self._vertices(list(points.values())).tolist()
        return Picks(
            dict(zip(map(point_named, points), vertices, strict=True)),
            {point_named(name): self._vertices(area) for name, area in areas.items() if area},
        )

    def _vertices(self, listed: Any) -> Array:
        count = len(self._mesh.points)
        if not (isinstance(listed, list) and all(type(vertex) is int and 0 <= vertex < count for vertex in listed)):
            raise HefesError(f"a vertex is a whole number from 0 to {count - 1}")
        return np.array(listed, int)
