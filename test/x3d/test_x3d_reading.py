import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.x3d import SQUARE, displaced, document, driven, route, square

from hefes_ros.base.errors import FileError
from hefes_ros.formats import frames
from hefes_ros.formats.heads import open_head
from hefes_ros.formats.models.reading import MAX_FILE_BYTES, Reading
from hefes_ros.formats.models.x3d import read_x3d
from hefes_ros.formats.recordings import read_recording
from hefes_ros.formats.x3d import motion
from hefes_ros.formats.x3d.names import action_in

SMILE = displaced() + driven("chin")


@pytest.fixture
def saved(tmp_path):
    def save(scene, name="scene.x3d", title=""):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(document(scene, title))
        return path

    return save


def model_of(path):
    reading = Reading(path)
    return read_x3d(reading.content(path), reading), list(reading.notes)


def curve(recording, channel, times):
    return np.interp(times, recording.times, recording.values[:, recording.names.index(channel)])


def interpolated(name, *moves, keys="0 1"):
    values = " ".join(SQUARE.replace("1 1 0", move) for move in moves)
    node = f'<CoordinateInterpolator DEF="{name}" key="{keys}" keyValue="{values}"/>'
    return square() + node + route(name, "value_changed", "points", "point")


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("Left_cheek_MorphInterpolator_JinLipCornerPuller", "AU12"),
        ("l_eyebrow_raiser", "AU2L"),
        ("JinFacsAu45BlinkMorpher.x3d", "AU45"),
        ("AU_04_R", "AU4R"),
        ("JawDropLeft", "AU26"),
        ("Left_nostril_MorphInterpolator", ""),
        ("Chin-MORP", ""),
    ],
)
def test_an_action_is_found_in_a_name_and_a_region_is_none(name, action):
    assert action_in(name) == action


def test_a_displacer_is_carried_through_its_mesh_s_transform(saved):
    place = 'translation="10 0 0" rotation="0 0 1 1.5707963" scale="2 2 2" center="1 0 0"'
    (mesh,) = model_of(saved(displaced(place=place)))[0].meshes
    np.testing.assert_allclose(mesh.points, [(11, -2, 0), (11, 0, 0), (9, 0, 0), (9, -2, 0)], atol=1e-6)
    np.testing.assert_allclose(mesh.shapes["AU12"](), [(0, 0, 0), (0, 1, 0), (-0.5, 0, 0), (0, 0, 0)], atol=1e-6)


@pytest.mark.parametrize(("place", "winding", "facing"), [("1", "true", 1), ("1", "false", -1), ("-1", "true", 1)])
def test_faces_keep_their_side(saved, place, winding, facing):
    shape = square(fields=f'coordIndex="0 1 2 3" ccw="{winding}"')
    (mesh,) = model_of(saved(f'<Transform scale="{place} 1 1">{shape}</Transform>'))[0].meshes
    a, b, c = mesh.points[mesh.triangles.T]
    assert np.cross(b - a, c - a)[:, 2].tolist() == [facing, facing]


def test_texture_coordinates_and_colours_follow_their_own_indices(saved):
    inside = '<TextureCoordinate point="0 0 1 0.25"/><Color color="1 0 0 0 0 1"/>'
    fields = 'coordIndex="0 1 2 -1" texCoordIndex="1 0 0 -1" colorIndex="1" colorPerVertex="false"'
    (mesh,) = model_of(saved(square(inside=inside, fields=fields)))[0].meshes
    assert mesh.uvs.tolist() == [[[1, 0.75], [0, 1], [0, 1]]]
    assert mesh.colours[:3].tolist() == [[0, 0, 1]] * 3


def test_only_what_is_shown_is_read(saved):
    hidden = f'<Switch>{square("a")}</Switch><ProtoDeclare name="p"><ProtoBody>{square("b")}</ProtoBody></ProtoDeclare>'
    chosen = f'<Switch whichChoice="1">{square("c")}<Group DEF="chosen">{square("d")}</Group></Switch>'
    assert [mesh.name for mesh in model_of(saved(hidden + chosen))[0].meshes] == ["chosen"]


@pytest.mark.parametrize(
    ("scene", "title"),
    [
        (SMILE, ""),
        (displaced("chin_morph") + driven("chin", adapter="JinLipCornerPuller"), ""),
        (displaced("chin") + driven("chin", clock="Smile_Clock"), ""),
        (displaced("chin_morph") + driven("chin"), "FacsAu12Morpher.x3d"),
        (displaced("LipCornerPuller_action") + driven("chin"), ""),
        (displaced("SR_13_Mouth_Raiser_Left") + driven("chin"), ""),
        (displaced("mouthSmileLeft") + driven("chin"), ""),
        (interpolated("Chin_AU12", "1 1 0", "1 2 0") + driven("Chin_AU12", "set_fraction"), ""),
    ],
)
def test_the_action_may_be_named_anywhere_along_its_route(saved, scene, title):
    recording = read_recording(saved(scene, title=title))
    np.testing.assert_allclose(curve(recording, "AU12L", [0, 0.25, 0.5, 1.25, 2]), [0, 0.5, 1, 0.5, 0], atol=1e-5)


def test_an_interpolator_on_a_clock_gives_each_key_its_share_of_the_largest(saved):
    scene = interpolated("JawDrop", "1 1 0", "1 3 0", "1 1.5 0", keys="0 0.5 1")
    scene += '<TimeSensor DEF="t" loop="true"/>' + route("t", "fraction_changed", "JawDrop", "set_fraction")
    path = saved(scene)
    np.testing.assert_allclose(curve(read_recording(path), "AU26", [0, 0.5, 1]), [0, 1, 0.25])
    assert model_of(path)[0].meshes[0].shapes["JawDrop"]()[2].tolist() == [0, 2, 0]


def test_the_keys_of_a_free_animation_are_offered_as_shapes(saved):
    model, notes = model_of(saved(interpolated("take", "1 1 0", "1 3 0", "2 1 0", keys="0 0.5 1")))
    assert model.meshes[0].shapes["key 2 of take"]()[2].tolist() == [1, 0, 0]
    assert "more than one movement" in notes[0]


def test_clocks_that_wait_play_in_turn_unless_another_runs(saved):
    waiting = 'cycleInterval="2" enabled="false"'
    blink = displaced("blink", "lid") + driven("lid", adapter="a2", clock="c2", timing=waiting)
    in_turn = read_recording(saved(displaced() + driven("chin", timing=waiting) + blink))
    assert curve(in_turn, "AU12L", [0.5, 2.53]).round(1).tolist() == [1, 0]
    assert curve(in_turn, "AU43L", [0.5, 2.53]).round(1).tolist() == [0, 1]
    one = read_recording(saved(SMILE + blink))
    assert one.names == ("AU12L", "AU12R")
    assert "'c2'" in one.notes[0]


def test_a_turn_is_interpolated_along_its_arc(saved):
    scene = """<HAnimJoint DEF="j" name="skullbase"/><TimeSensor DEF="t" loop="true"/>
    <OrientationInterpolator DEF="o" key="0 1" keyValue="0 -1 0 0.2, 0 2 0 0.6"/>"""
    scene += route("t", "fraction_changed", "o", "set_fraction") + route("o", "value_changed", "j", "set_rotation")
    np.testing.assert_allclose(curve(read_recording(saved(scene)), "head_yaw", [0, 0.5, 1]), [-0.2, 0.2, 0.6])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_any_unicode_encoding_is_recognised(tmp_path, encoding):
    (path := tmp_path / "a.x3d").write_text(document(SMILE), encoding, newline="\r\n")
    assert read_recording(path).names == ("AU12L", "AU12R")
    assert not motion.recognises(b"time,<X3D>\n")


def test_recognising_it_imports_no_scipy():
    script = "import sys, hefes_ros.formats.x3d.motion; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_inline_is_read_only_from_the_file_s_folder(saved, tmp_path):
    outside = saved(square(), "outside.x3d")
    saved(SMILE, "head/part.x3d")
    (tmp_path / "head/link.x3d").symlink_to(outside)
    urls = ["../outside.x3d", outside, outside.as_uri(), "link.x3d", "part.x3d"]
    path = saved("".join(f"<Inline url='\"{url}\"'/>" for url in urls), "head/main.x3d")
    model, notes = model_of(path)
    assert [mesh.name for mesh in model.meshes] == ["chin"]
    assert len(notes) == 4
    assert read_recording(path).names == ("AU12L", "AU12R")


def test_a_texture_is_read_only_from_the_file_s_folder(saved, tmp_path):
    image = pytest.importorskip("PIL.Image")
    for folder, is_read in ((tmp_path, False), (tmp_path / "head", True)):
        look = """<Shape><Appearance><ImageTexture url='"gone.png" "../skin.png"'/></Appearance>"""
        path = saved(square().replace("<Shape>", look), "head/main.x3d")
        image.new("RGB", (2, 2)).save(folder / "skin.png")
        assert (model_of(path)[0].meshes[0].materials[0].texture() is not None) == is_read


DOUBLING = "".join(f'<Group DEF="g{n + 1}"><Group USE="g{n}"/><Group USE="g{n}"/></Group>' for n in range(60))
CHAIN = "".join(f'<Group DEF="g{n + 1}"><Group USE="g{n}"/></Group>' for n in range(300))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE X3D [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><X3D>&b;</X3D>', "declares an XML entity"),
        ('<!DOCTYPE X3D [<!ATTLIST Group a CDATA "aaaa">]><X3D/>', "declares a default"),
        (document("<Group>" * 5000), "128 levels"),
        (document("<Group/>" * 200_001), "200,000 elements"),
        (document('<Group DEF="g0"/>' + DOUBLING), "200,000 nodes"),
        (document('<Group DEF="g0"/>' + CHAIN), "128 levels"),
        (document('<Group DEF="a"><Group USE="a"/></Group>'), "USE names 'a'"),
        (document('<Inline url="bad.x3d"/>'), "128 levels"),
        (document(SMILE.replace('coordIndex="1 2"', 'coordIndex="1 4"')), r"line 4 \(<HAnimDisplacer>\).* holds 4"),
        (document(SMILE.replace('coordIndex="1 2"', 'coordIndex="1"')), "1 indices but 2 displacements"),
        (document(SMILE.replace("0.25 0", "0,25 0")), "no multiple of 3"),
        (document(SMILE.replace("0.5 0 0", "nan 0 0")), "NaN"),
        (document(SMILE.replace("0.5 0 0", "x 0 0")), "only numbers"),
        (document(SMILE)[:-20], "not valid XML"),
        ("<svg/>", "is not X3D"),
        (" ", "is empty"),
    ],
    ids=range(16),
)
def test_bad_input_is_refused_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "bad.x3d").write_text(text)
    for read in (model_of, lambda path: motion.read(frames.Reading(path))):
        with pytest.raises(FileError, match=cause):
            read(path)


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (displaced(), "has no motion"),
        (SMILE + "<TimeSensor/>" * 1000, "1,000 clocks"),
        (displaced("wobble_action") + driven("chin"), "named after an action unit: 'wobble'"),
        (SMILE.replace('cycleInterval="2"', 'cycleInterval="1e9"'), "500,000 frames"),
        (SMILE.replace('cycleInterval="2"', 'cycleInterval="0"'), "cycleInterval"),
        (SMILE.replace("0 0.25 1", "0 1 0.25"), "keys must not fall"),
        (SMILE.replace('keyValue="0 1 0"', 'keyValue="0 1"'), "needs 3 values"),
    ],
    ids=range(7),
)
def test_bad_motion_is_refused_with_its_cause(saved, scene, cause):
    with pytest.raises(FileError, match=cause):
        read_recording(saved(scene))


def test_an_oversized_file_is_refused_unread(saved):
    with (path := saved(SMILE)).open("ab") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(FileError, match="256 MB"):
        read_recording(path)


@settings(max_examples=300)
@given(st.data())
def test_a_changed_field_gives_a_result_or_an_error_of_ours(tmp_path_factory, data):
    scene = f'<HAnimHumanoid><HAnimJoint name="skullbase" center="0 0 0">{SMILE}</HAnimJoint></HAnimHumanoid>'
    pieces = document(scene + interpolated("blink", "1 1 0", "1 2 0") + driven("blink", "fraction", "b", "c")).split(
        '"'
    )
    values = st.sampled_from(["", "-1", "1e11", "1e-320", "0 0 0", "1.5", "adapter", "clock", "points", "weight", "a"])
    for _ in range(2):
        pieces[data.draw(st.sampled_from(range(3, len(pieces), 2)))] = data.draw(values)
    (path := tmp_path_factory.getbasetemp() / "changed.x3d").write_text('"'.join(pieces))
    try:
        assert all(np.isfinite(shape()).all() for mesh in model_of(path)[0].meshes for shape in mesh.shapes.values())
        assert np.isfinite(read_recording(path).values).all()
    except FileError as error:
        assert "changed.x3d" in str(error)


@pytest.mark.parametrize(
    ("name", "unit", "height_m"),
    [("au12_displacers", "AU12", -0.07), ("au45_displacers", "AU43", 0.0), ("coordinate_interpolators", "AU43", 0.0)],
)
def test_the_web3d_samples_load_as_avatars_and_move(samples, name, unit, height_m):
    path = samples / f"x3d/facs_{name}.x3d"
    recording, head = read_recording(path), open_head(str(path)).head
    assert recording.names == (f"{unit}L", f"{unit}R")
    np.testing.assert_allclose(curve(recording, f"{unit}L", [0, 0.2475, 0.495, 0.99]), [0, 0.5, 1, 0], atol=1e-4)
    travel = np.linalg.norm(head.vertices({f"{unit}L": 1}) - head.points, axis=1)
    x, y, _ = head.points[travel.argmax()]
    assert (travel.max() > 0.005, x > 0.01, abs(y - height_m) < 0.02) == (True, True, True)
