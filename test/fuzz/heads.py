"""Targets: heads, and the files that rig them."""

import json

import numpy as np
from fuzz.seeds import assert_finite, saved
from support import bone_rigs
from support import heads as toy

from hefes_ros.avatar.skin.choice import DEFAULT_RIG
from hefes_ros.avatar.skin.muscle_rig import read_muscle_rig
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.bone_poses import read_poses
from hefes_ros.formats.heads import load_head, read_model
from hefes_ros.formats.models.export import export_head
from hefes_ros.formats.models.reading import Reading
from hefes_ros.formats.models.x3d_export import export_x3d
from hefes_ros.formats.rigging_file import mapping_of, open_rigging
from hefes_ros.formats.xface import picks_on, read_fdp

PICTURE = toy.png(np.full((4, 4, 3), 200))
SCENE = """#VRML V2.0 utf8
DEF all Transform { rotation 0 1 0 0.5 scale 1.5 1 1 translation 0 0.5 0 children [
Shape { appearance Appearance { material Material { diffuseColor 0.8 0.6 0.5 } }
geometry DEF face IndexedFaceSet { ccw FALSE coord Coordinate { point [0 0 0, 1.5 0 0, 1 1.5 0, 0 1 0.5] }
texCoord TextureCoordinate { point [0 0, 1 0, 1 1, 0 1] } coordIndex [0 1 2 -1 0 2 3 -1] } } ] }
Shape { geometry USE face }
"""


def read(path):
    assert_finite(load_head(str(path)).vertices({"AU12": 1, "AU26": 0.5, "AU43": 1, "eye_yaw": 0.2}))


def _gltf(folder):
    return saved(folder / "head.gltf", json.dumps(toy.gltf(image=toy.data_uri(PICTURE))))


def gltf(folder):
    yield _gltf(folder), read
    yield saved(folder / "bones.gltf", json.dumps(bone_rigs.gltf(shapes=toy.SHAPES))), _read_meshes


def _read_meshes(path):
    model = read_model(Reading(path))
    assert_finite(*(mesh.points for mesh in model.meshes), *(bone.position for bone in model.bones))
    assert_finite(*(shape() for mesh in model.meshes for shape in mesh.shapes.values()))


def exported_glb(folder):
    yield saved(folder / "head.glb", export_head(load_head(str(_gltf(folder))))), read


def fbx(folder):
    yield saved(folder / "head.fbx", toy.fbx(image="skin.png", content=PICTURE)), read
    yield saved(folder / "bones.fbx", bone_rigs.fbx()), read


def obj(folder):
    toy.write_objs(folder, {"jawOpen": toy.SHAPES["jawOpen"]}, header="mtllib skin.mtl\nusemtl skin\n")
    saved(folder / "skin.png", PICTURE)
    saved(folder / "skin.mtl", "newmtl skin\nKd 0.8 0.6 0.5\nd 1.0\nmap_Kd skin.png\n")
    return [(folder / name, lambda _: read(folder)) for name in ("neutral.obj", "jawOpen.obj", "skin.mtl")]


def x3d_head(folder):
    yield saved(folder / "head.x3d", export_x3d(load_head(str(_gltf(folder))))), read


def vrml(folder):
    yield saved(folder / "face.wrl", SCENE), _read_meshes


def head_mapping(folder):
    text = f"""version: 1\nmodel: {_gltf(folder).name}\nup: y\nforward: +z\nunit: m
channels:\n  AU12: {{mouthSmileLeft: 0.8, mouthSmileRight: 0.8}}\n  AU26: jawOpen\n  AU43L: [eyeBlinkLeft]
gains: {{jawOpen: 1.5}}\ncolours: {{Egg: "#e0b090"}}\n"""
    yield saved(folder / "head.yaml", text), read


def rigging_file(folder):
    saved(folder / "face.wrl", SCENE)
    text = "version: 1\nmodel: face.wrl\nup: y\npoints: {'4.1': 1, '8.3': 2}\nareas: {'4.1': [0, 2-3]}\n"
    yield saved(folder / "head.yaml", text), lambda path: open_rigging(mapping_of(path))


def fdp(folder):
    model = read_model(Reading(saved(folder / "face.wrl", SCENE)))
    text = """<xfdp><head><fapu ES0="57" MW0="45"/></head>
<source><entity alias="Rest"><mesh file="face.wrl"/></entity></source>
<fdp name="2.1" index="0" affects="face.wrl_1"><indices>0 1 3</indices></fdp>
<fdp name="6.1" index="2" affects="face"/></xfdp>"""
    yield saved(folder / "face.fdp", text), lambda path: picks_on(model, read_fdp(path))


def muscle_rig(folder):
    path = saved(folder / "muscles.yaml", DEFAULT_RIG.read_bytes())
    yield path, lambda path: assert_finite(read_muscle_rig(path).contractions(STANDARD.highest))


def bone_poses(folder):
    poses = {"smile": {"Jaw": {"move": [0, -1.5, 0.2], "turn": [9, 0, 0]}, "Nose": {"scale": [1.5, 1, 1]}}}
    skeleton = {"Jaw": {"at": [0, 30, 20]}, "Nose": {"at": [0, 60, 120], "parent": "Jaw"}}
    content = {"format": "hefes-bone-poses", "version": 1, "head": "Head", "poses": poses, "skeleton": skeleton}
    yield saved(folder / "poses.json", json.dumps(content)), read_poses


TARGETS = {
    make.__name__: (make, inputs)
    for inputs, makers in {
        200: (vrml, rigging_file, fdp, bone_poses),
        40: (gltf, exported_glb, fbx, obj, x3d_head, head_mapping, muscle_rig),
    }.items()
    for make in makers
}
