"""A model's shapes by name, each over all its meshes."""

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.mapping import gather_shapes
from hefes_ros.avatar.imported.model import Model


class Shapes:
    def __init__(self, model: Model) -> None:
        self._meshes, self._gathered = model.meshes, gather_shapes(model)
        self.starts = np.cumsum([0, *(len(mesh.points) for mesh in model.meshes)])  # each mesh's first vertex
        self.size = max((np.ptp(mesh.points) for mesh in model.meshes if len(mesh.points)), default=0.0)
        self.names = list(self._gathered)

    def as_saved(self, name: str, dtype: type = float) -> Array:
        offsets: Array = np.zeros((self.starts[-1], 3), dtype)
        for number, own_name in self._gathered[name].items():
            offsets[self.starts[number] : self.starts[number + 1]] = self._meshes[number].shapes[own_name]()
        return offsets

    def offsets(self, name: str) -> Array:
        """All zero for a shape that is only padding."""
        offsets = self.as_saved(name)
        return offsets * (np.abs(offsets).max() > 1e-6 * self.size)
