"""What every reader of a 3D file gives: meshes in the file's own units and axes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from scipy import sparse

from hefes_ros.avatar.geometry import Array


@dataclass(frozen=True)
class Picture:
    """A texture's file, as the model names it."""

    name: str
    embedded: Callable[[], bytes] | None = None


@dataclass(frozen=True)
class Material:
    name: str = ""
    colour: tuple[float, ...] = (1.0, 1.0, 1.0)  # linear RGB
    opacity: float = 1.0
    texture: Callable[[], Array | None] = lambda: None  # sRGB and alpha bytes, from the top row down
    cutoff: float = 0.0  # where the texture's alpha is below this, there is a hole
    is_two_sided: bool = False
    pictures: tuple[tuple[str, Picture], ...] = ()  # FBX's, by use: colour, opacity, normal, specular or glow


@dataclass(frozen=True)
class Bone:
    name: str
    parent: int  # -1 for none
    position: Array
    saved: Array | None = None  # its 4x4 matrix in the scene, in whatever pose the file was saved
    bound: Array | None = None  # and in the skin's own space when they were bound, if they were


@dataclass(frozen=True)
class Mesh:
    name: str
    points: Array
    triangles: Array
    materials: list[Material]
    material_of: Array  # per triangle
    uvs: Array | None = None  # (triangles, 3, 2), with v downwards
    colours: Array | None = None  # per vertex, linear RGB
    # Each shape's offsets. They are read only if they are used, since a head may come with hundreds.
    shapes: Mapping[str, Callable[[], Array]] = field(default_factory=dict)
    rest_weights: Mapping[str, float] = field(default_factory=dict)
    weights: sparse.csr_matrix | None = None  # (vertices, bones)
    attribute: Callable[[str, str], Array | None] = lambda name, shape: None  # glTF's, of the mesh or of a shape
    normals: Callable[[], Array | None] = lambda: None  # FBX's: (triangles, 3, 3)


@dataclass(frozen=True)
class Model:
    meshes: list[Mesh]
    bones: list[Bone] = field(default_factory=list)
    up: tuple[float, ...] = (0.0, 1.0, 0.0)  # as the file says, which may be wrong
    forward: tuple[float, ...] = (0.0, 0.0, 1.0)
    exported: Mapping[str, Any] | None = None  # what `hefes head export` added, if it wrote the file
    metres: float | None = None  # in its unit, if the file says
    is_posed: bool = False  # its skin stands as the bones were saved, and not as they were bound
    stand_ins: frozenset[str] = frozenset()  # shapes that `hefes shapes` mixed, and that the head's own show better
