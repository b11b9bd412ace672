import copy
import os
import struct
import tracemalloc
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import heads as toy

from hefes_ros.base.errors import HefesError
from hefes_ros.formats.heads import load_head

DOCUMENT = toy.gltf(image=toy.data_uri(toy.png(np.full((4, 4, 3), 200))))
FBX = toy.fbx()


def changed(path, value):
    document = part = copy.deepcopy(DOCUMENT)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return document


def assert_refused_in_little_memory(path, cause):
    tracemalloc.start()
    try:
        with pytest.raises(HefesError, match=cause) as refusal:
            load_head(str(path))
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()
    assert str(path) in str(refusal.value)


def png_of_size(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    small = toy.png(np.zeros((1, 1, 3)))
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


MESHOPT_BOMB = {"buffer": 0, "byteLength": 64, "count": 10**9, "byteStride": 12, "mode": "ATTRIBUTES"}


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("accessors", 0, "count"), 10**10, "limit of 500,000 vertices"),
        (("accessors", 2, "count"), 10**10, "limit of 1,000,000 triangles"),
        (("accessors", 2, "count"), 30_000, "accessor 2.*past the end"),
        (("accessors", 3, "count"), 10**10, "shape 'mouthSmileLeft'.*a value for each vertex"),
        (("bufferViews", 0, "extensions"), {"EXT_meshopt_compression": MESHOPT_BOMB}, "unpacked data|meshopt"),
        (("images", 0, "uri"), toy.data_uri(png_of_size(9000)), "8192 pixels a side"),
        (("images", 0, "uri"), toy.data_uri(png_of_size(60_000)), "8192 pixels a side"),
        (("buffers", 0, "uri"), "../head.bin", "in the same folder"),
        (("nodes", 0, "children"), [0], "its own"),
        (("nodes", 0, "scale"), [float("nan")] * 3, "NaN"),
        (("extensionsRequired",), ["KHR_draco_mesh_compression"], "KHR_draco_mesh_compression"),
        (("asset", "version"), "1.0", "not glTF 2"),
        (("meshes", 0, "extras"), None, "none of its shapes shows a channel.*'shape 0'"),
        (("meshes", 0, "primitives", 0, "targets"), [], "has no shapes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_gltf_is_refused(tmp_path, path, value, cause):
    assert_refused_in_little_memory(toy.saved(tmp_path, changed(path, value)), cause)


def fbx_bomb(count):
    packer = zlib.compressobj()
    packed = b"".join(packer.compress(bytes(1 << 20)) for _ in range(150)) + packer.flush()
    return toy.fbx(bytearray(b"d" + struct.pack("<III", count, 1, len(packed)) + packed))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.glb", lambda: b"", "is empty"),
        ("a.glb", lambda: b"glTF\2\0\0\0\xff\xff\0\0\0\0\0\0JSON", "cut short"),
        ("a.glb", lambda: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.gltf", lambda: b"[" * 100_000, "damaged"),
        ("a.gltf", lambda: b"[" + b"[]," * 3_000_000, "values in its JSON"),
        ("a.stl", lambda: b"solid", "give a .glb"),
        ("a.fbx", lambda: b"; FBX 7.4.0 project file", "not ASCII"),
        ("a.fbx", lambda: FBX[:5000], "cut short"),
        ("a.fbx", lambda: fbx_bomb(30), "length that it states"),
        ("a.fbx", lambda: fbx_bomb(150 << 17), "limit of 500,000 vertices"),
        ("a.obj", lambda: b"v 0 0 0\nf 1 2 3\n", "vertex that does not exist"),
        ("a.obj", lambda: b"v 0 0 nan\nf 1 1 1\n", "NaN"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, name, make, cause):
    (tmp_path / name).write_bytes(make())
    assert_refused_in_little_memory(tmp_path / name, cause)


def test_what_is_huge_endless_or_absent_is_not_read(tmp_path):
    with (tmp_path / "huge.glb").open("wb") as file:
        file.truncate(1 << 32)
    os.mkfifo(tmp_path / "pipe.glb")
    for name, cause in (("huge.glb", "256 MB"), ("pipe.glb", "ordinary"), ("gone.glb", "no such"), ("", "no .obj")):
        assert_refused_in_little_memory(tmp_path / name, cause)
    with pytest.raises(HefesError, match="did you mean 'asian-girl'"):
        load_head("asian-gril")


def test_an_obj_shape_of_another_mesh_is_named(tmp_path):
    toy.write_objs(tmp_path)
    (tmp_path / "jawOpen.obj").write_text("v 0 0 0\n")
    assert_refused_in_little_memory(tmp_path, "jawOpen.obj: has 1 vertices, but neutral.obj")


def paths(part, above=()):
    children = part.items() if isinstance(part, dict) else enumerate(part[:5]) if isinstance(part, list) else ()
    return [path for key, child in children for path in [(*above, key), *paths(child, (*above, key))]]


@settings(max_examples=120)
@given(
    st.sampled_from(paths(DOCUMENT)),
    st.sampled_from([None, -1, 0, 1, 3, 2**40, 0.5, 1e300, "", "x", [], {}, [[]], True]),
)
def test_any_wrong_value_in_a_gltf_gives_a_head_or_a_refusal(tmp_path_factory, path, value):
    with suppress(HefesError):
        head = load_head(toy.saved(tmp_path_factory.getbasetemp(), changed(path, value)))
        assert np.isfinite(head.vertices({"AU12": 1})).all()


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(-2500, 300), st.integers(0, 255)), min_size=1, max_size=3))
def test_any_wrong_bytes_in_an_fbx_give_a_head_or_a_refusal(tmp_path_factory, changes):
    content, path = bytearray(FBX), tmp_path_factory.getbasetemp() / "head.fbx"
    for place, value in changes:
        content[place] = value
    path.write_bytes(content)
    with suppress(HefesError):
        assert np.isfinite(load_head(str(path)).vertices({"AU12": 1})).all()
