import base64
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation
from support import heads as toy
from support.graph import hefes

from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.renderer import Renderer
from hefes_ros.base.errors import HefesError
from hefes_ros.formats.heads import load_head, open_head

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUARTERS = toy.png(np.kron([[RED, GREEN], [BLUE, WHITE]], np.ones((32, 32, 1))))


def assert_moves(head, pose, offsets, tolerance=3e-5):
    distances, same = cKDTree(toy.POINTS).query(head.cage)
    assert distances.max() < tolerance
    np.testing.assert_allclose(head.cage_offsets(pose), offsets[same], atol=tolerance)


def assert_is_the_toy(head, tolerance=3e-5):
    expected = toy.SHAPES["mouthSmileLeft"] + 0.5 * toy.SHAPES["jawOpen"]
    assert_moves(head, {"AU12L": 1, "AU26": 0.5}, expected, tolerance)


def face_colours(head):
    """At the top left, top right, bottom left and bottom right of the picture."""
    places = [(x, y, 0.005) for y in (0.03, -0.03) for x in (-0.02, 0.02)]
    return np.rint(255 * head.colours[cKDTree(head.points).query(places)[1]])


@pytest.mark.parametrize("number", range(24))
def test_any_axes_and_units_give_the_same_head(tmp_path, number):
    turn, scale = Rotation.create_group("O")[number].as_matrix(), (1, 10, 100, 1000, 1 / 0.0254)[number % 5]
    assert_is_the_toy(load_head(toy.saved(tmp_path, toy.gltf(matrix=turn * scale))))


def test_nodes_place_the_mesh(tmp_path):
    document = toy.gltf(matrix=np.diag([0.5, 1, 1]) @ Rotation.from_euler("y", -30, degrees=True).as_matrix())
    turn = Rotation.from_euler("y", 30, degrees=True).as_quat().tolist()
    document["nodes"] = [{"children": [1], "rotation": turn, "translation": [1, 2, 3]}, {"mesh": 0, "scale": [2, 1, 1]}]
    assert_is_the_toy(load_head(toy.saved(tmp_path, document)))


def test_triangles_that_are_inside_out_are_turned(tmp_path):
    right, wrong = (load_head(toy.saved(tmp_path, toy.gltf(triangles=toy.TRIANGLES[:, ::n]))) for n in (1, -1))
    assert right.normals[right.points[:, 2].argmax(), 2] > 0.5
    np.testing.assert_allclose(wrong.normals.mean(axis=0), right.normals.mean(axis=0), atol=0.02)


@pytest.mark.parametrize("kind", ["gltf", "gltf beside", "fbx", "fbx beside", "obj"])
def test_each_format_gives_the_same_head_with_its_texture_upright(tmp_path, kind):
    (tmp_path / "Textures").mkdir()
    (tmp_path / "Textures/my Skin.PNG").write_bytes(QUARTERS)
    if kind == "obj":
        (tmp_path / "egg.mtl").write_text("newmtl Egg\r\nKd 0.5 0.5 0.5\r\nmap_Kd Textures\\my Skin.PNG\r\n")
        path = toy.write_objs(tmp_path, header="mtllib egg.mtl\nusemtl Egg\n")
    elif "fbx" in kind:
        given = ("none.png", QUARTERS) if kind == "fbx" else (r"C:\Users\artist\my skin.png", b"")
        Path(path := str(tmp_path / "head.FBX")).write_bytes(toy.fbx(None, *given))
    else:
        document = toy.gltf(image=toy.data_uri(QUARTERS) if kind == "gltf" else "Textures/my%20Skin.PNG")
        if "beside" in kind:
            (tmp_path / "head.bin").write_bytes(base64.b64decode(document["buffers"][0]["uri"].split(",")[1]))
            document["buffers"][0]["uri"] = "head.bin"
        path = toy.saved(tmp_path, document)
    opened = open_head(path)
    assert_is_the_toy(opened.head)
    assert opened.warnings == ()
    np.testing.assert_array_equal(face_colours(opened.head), [RED, GREEN, BLUE, WHITE])


@pytest.mark.parametrize("uri", ["../secret.png", "ABSOLUTE", "file://ABSOLUTE", "link.png", "missing.png", "junk.png"])
def test_a_texture_outside_the_folder_or_unreadable_gives_plain_skin_and_eyes(tmp_path, uri):
    (folder := tmp_path / "head").mkdir()
    (tmp_path / "secret.png").write_bytes(QUARTERS)
    (folder / "link.png").symlink_to(tmp_path / "secret.png")
    (folder / "junk.png").write_bytes(QUARTERS[:60])
    opened = open_head(toy.saved(folder, toy.gltf(image=uri.replace("ABSOLUTE", str(tmp_path / "secret.png")))))
    assert "plain colours" in opened.warnings[0]
    red, green, blue = face_colours(opened.head).T
    assert (red > green).all() and (green > blue).all() and (blue > 10).all()
    eye = opened.head.colours[opened.head.span(Tissue.LEFT_EYE)]
    assert eye.min() < 0.01 and eye.max() > 0.9


def test_a_texture_s_alpha_cuts_holes(tmp_path):
    pixels = np.full((64, 64, 4), 255)
    pixels[10:20, :, 3] = 0  # a band round the forehead, from 67 to 106 mm up
    document = toy.gltf(image=toy.data_uri(toy.png(pixels)))
    document["materials"][0]["alphaMode"] = "MASK"
    head = load_head(toy.saved(tmp_path, document))
    heights = head.points[head.triangles, 1].mean(axis=1)
    assert not ((heights > 0.07) & (heights < 0.103)).any()
    assert (heights > 0.108).any() and ((heights > 0.062) & (heights < 0.066)).any()


def test_a_shut_lid_takes_over_and_shared_shapes_do_not_pile_up(tmp_path):
    head = load_head(toy.saved(tmp_path, toy.gltf()))
    same = cKDTree(toy.POINTS).query(head.cage)[1]
    shut, wide = toy.SHAPES["eyeBlinkLeft"][same], toy.SHAPES["eyeWideLeft"][same]
    is_lid = shut[:, 1] < -0.005
    for closure in (0.5, 1):
        expected = closure * shut + (1 - closure) * wide
        np.testing.assert_allclose(
            head.cage_offsets({"AU43L": closure, "AU5L": 1})[is_lid], expected[is_lid], atol=1e-6
        )
    assert_moves(head, {"AU25": 1, "AU26": 1, "AU27": 1}, toy.SHAPES["jawOpen"])


def test_an_empty_shape_makes_way_for_another_vocabulary_s(tmp_path):
    assert_is_the_toy(load_head(toy.write_objs(tmp_path, toy.SHAPES | {"AU12L": 0 * toy.POINTS})))


def test_meshopt_data_is_unpacked(tmp_path):
    meshopt = pytest.importorskip("meshopt")
    document, packed = toy.gltf(), meshopt.encode_gltf_buffer(toy.POINTS.astype("<f4"), "ATTRIBUTES")
    document["buffers"].append({"byteLength": len(packed), "uri": toy.data_uri(packed)})
    how = {"buffer": 1, "byteLength": len(packed), "count": len(toy.POINTS), "byteStride": 12, "mode": "ATTRIBUTES"}
    document["bufferViews"][0] |= {"byteOffset": 4, "extensions": {"EXT_meshopt_compression": how}}
    assert_is_the_toy(load_head(toy.saved(tmp_path, document)))


def test_without_eyeballs_gaze_shapes_turn_the_eyes(tmp_path):
    looks = toy.pair("eyeLookUp", 0.031, 0.0, 0.007, 0.004)
    head = load_head(toy.saved(tmp_path, toy.gltf(toy.SHAPES | looks, triangles=toy.TRIANGLES[: 2 * 23 * 47])))
    assert head.span(Tissue.LEFT_EYE).start == head.span(Tissue.LEFT_EYE).stop
    assert head.cage_offsets({"eye_pitch": -0.3})[:, 1].max() == pytest.approx(0.002, rel=0.01)


def test_sides_named_from_the_viewer_are_swapped(tmp_path):
    mirrored = toy.SHAPES | {
        "mouthSmileLeft": toy.SHAPES["mouthSmileRight"],
        "mouthSmileRight": toy.SHAPES["mouthSmileLeft"],
    }
    opened = open_head(toy.saved(tmp_path, toy.gltf(mirrored)))
    assert_is_the_toy(opened.head)
    assert "AU12" in opened.assumed[-1]


def mapped(folder, text):
    toy.saved(
        folder,
        toy.gltf(
            {"Grin": toy.SHAPES["mouthSmileLeft"] + toy.SHAPES["mouthSmileRight"], "Yawn": toy.SHAPES["jawOpen"]}
            | {n: s for n, s in toy.SHAPES.items() if "eye" in n}
        ),
    )
    (folder / "head.yaml").write_text(text)
    return str(folder / "head.yaml")


def test_a_mapping_names_shapes_gains_and_colours(tmp_path):
    text = "version: 1\nmodel: head.gltf\nchannels: {AU12: {grin: 0.5}, AU26: Yawn, AU5R: }\ngains: {eyeWide_L: 0}"
    with pytest.raises(HefesError, match=r"line 4.*did you mean 'eyeWideLeft'"):
        load_head(mapped(tmp_path, text))
    head = load_head(mapped(tmp_path, text.replace("_L: 0", "Left: 2") + "\ncolours: {egg: '#0000ff'}"))
    assert_moves(head, {"AU12L": 1, "AU26": 1}, 0.5 * toy.SHAPES["mouthSmileLeft"] + toy.SHAPES["jawOpen"], 3e-4)
    assert_moves(head, {"AU5": 1}, 2 * toy.SHAPES["eyeWideLeft"])
    np.testing.assert_array_equal(face_colours(head), [BLUE] * 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version: 2\nnew: 1", "needs a newer hefes_ros"),
        ("model: head.gltf", "'version' is missing"),
        ("version: 1\nmodel: gone.glb", "gone.glb: cannot be read"),
        ("version: 1\nmodel: head.yaml", "is not a head"),
        ("version: 1\nmodel: head.gltf\nchannels: {AU99: Grin}", "line 3.*unknown channel"),
        ("version: 1\nmodel: head.gltf\nchannels: {head_yaw: Grin}", "takes no shapes"),
        ("version: 1\nmodel: head.gltf\nchannels: {AU12: {Grin: 99}}", "outside -10..10"),
        ("version: 1\nmodel: head.gltf\nup: y\nforward: -y", "different axes"),
        ("version: 1\nmodel: head.gltf\ncolours: {Egg: pink}", "expected hidden"),
        ("version: 1\nmodel: head.gltf\ncolours: {Egg: hidden}", "nothing of its face is visible"),
    ],
)
def test_a_mapping_s_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(HefesError, match=cause):
        load_head(mapped(tmp_path, text))


def test_check_names_missing_channels_and_unknown_shapes(tmp_path):
    path = toy.saved(tmp_path, toy.gltf(toy.SHAPES | {"ear_wiggle": toy.SHAPES["jawOpen"]}))
    result = hefes("head", "check", path, "--shapes")
    missing = result.stdout.partition("Cannot show:")[2].partition("Only")[0].replace(",", " ").split()
    assert {"AU1L", "AU9R", "AU18"} <= set(missing)
    assert not {"AU12L", "AU26", "AU43R", "eye_yaw", "head_roll"} & set(missing)
    assert "Shapes not recognised: ear_wiggle\n" in result.stdout
    assert "mouthSmileLeft x 1" in result.stdout


def test_the_physical_skin_refuses_a_head_that_it_cannot_serve(tmp_path):
    with pytest.raises(HefesError, match="blendshape"):
        MovingSkin(load_head(toy.saved(tmp_path, toy.gltf())), "physical")


@pytest.mark.parametrize(
    "name",
    [
        "valid/AIAN_F_1_Casual.glb",
        "rocketbox/Male_Adult_03_facial.fbx",
        "rocketbox/Female_Adult_02_openface.fbx",
        "ict_facekit",
    ],
)
def test_real_heads_smile_blink_look_and_turn(samples, name):
    head = load_head(str(samples / "heads" / name))
    rest = head.landmarks({})
    assert 0.055 < rest["pupil_left"][0] - rest["pupil_right"][0] < 0.07
    assert -0.085 < rest["upper_lip"][1] < -0.055
    assert head.points[:, 1].min() > -0.4
    for pose, landmark, axis, least_mm in (
        ({"AU12": 1}, "mouth_corner_left", 1, 2),
        ({"AU12": 1}, "mouth_corner_right", 1, 2),
        ({"AU26": 1}, "lower_lip", 1, -8),
        ({"eye_yaw": 0.4}, "pupil_right", 0, 4),
        ({"head_yaw": 0.4}, "nose_tip", 0, 30),
    ):
        assert 1000 * (head.landmarks(pose)[landmark] - rest[landmark])[axis] / least_mm > 1, landmark
    assert np.abs(head.vertices({"head_yaw": 0.4}) - head.points)[head.points[:, 0].argmax()].max() < 0.001
    shut = {"AU43L": 1, "AU5": 1, "AU1": 1}
    with Renderer(head, 240, 300) as renderer:
        left, right = (renderer.render(shut | {"eye_yaw": yaw}).astype(int) for yaw in (0.4, -0.4))
    assert (np.abs(left - right).max(axis=2)[:, 120:] > 60).sum() <= 3  # no eye is seen to turn behind the lid


@pytest.mark.parametrize(
    "name", ["mediapipe", "mediapipe/canonical_face_model.obj", "rocketbox/Female_Adult_01_no_shapes.fbx"]
)
def test_a_real_head_without_shapes_says_so(samples, name):
    with pytest.raises(HefesError, match="has no shapes"):
        load_head(str(samples / "heads" / name))
