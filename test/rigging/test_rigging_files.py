import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.bare_heads import OWN_POINTS, own_skin, write_obj, write_rigging

from hefes_ros.avatar.rigging.picks import read_vertices, write_vertices
from hefes_ros.base.errors import FileError
from hefes_ros.cli.main import main
from hefes_ros.formats.heads import load_head, read_model
from hefes_ros.formats.models.reading import Reading
from hefes_ros.formats.rigging_file import mapping_of, open_rigging
from hefes_ros.formats.xface import MAX_BYTES, picks_on, read_fdp

SQUARE = "IndexedFaceSet { coord Coordinate { point [0 0 0, 1 0 0, 1 1 0, 0 1 0] } coordIndex [0, 1, 2, 3, -1] }"


def fdp_text(part="face.wrl_1"):
    listed = (
        f'<fdp name="{name}" index="{vertex}" affects="{part}"><indices>{vertex} 7</indices></fdp>\n'
        for name, vertex in OWN_POINTS.items()
    )
    return (
        '<xfdp><head><fapu ES0="57" MW0="45"/></head>\n<source><entity alias="Rest"><mesh file="FACE.WRL"/></entity>'
        f'</source>\n<fdp name="2.1" index="0" affects="face.wrl_0"/>\n{"".join(listed)}</xfdp>'
    )


@pytest.fixture
def xface(tmp_path):
    points, triangles = own_skin()
    listed = ",\n".join(" ".join(f"{value:.3f}" for value in point) for point in points)
    faces = " ".join(f"{a} {b} {c} -1" for a, b, c in triangles)
    face = f"IndexedFaceSet {{ coord Coordinate {{ point [{listed}] }} coordIndex [{faces}] }}"
    (tmp_path / "face.wrl").write_text(f"#VRML V2.0 utf8\nShape {{ geometry {SQUARE} }}\nShape {{ geometry {face} }}")
    (file := tmp_path / "face.fdp").write_text(fdp_text())
    return file


@given(st.sets(st.integers(0, 60)))
def test_vertices_come_back_from_their_runs(vertices):
    assert read_vertices(write_vertices(np.array(list(vertices), int)), 61).tolist() == sorted(vertices)


def test_a_saved_file_opens_the_same_and_keeps_what_else_it_had(own_obj, tmp_path):
    more = {"areas": {"4.1": [3, "5-9"]}, "colours": {"": "#001100"}, "gains": {"AU12L": 0.5}, "up": "y"}
    first = open_rigging(mapping_of(write_rigging(tmp_path / "first.yaml", own_obj, OWN_POINTS, **more)))
    (tmp_path / "second.yaml").write_bytes(first.content(tmp_path / "second.yaml"))
    second = open_rigging(mapping_of(tmp_path / "second.yaml"))
    assert second.picks.points == OWN_POINTS
    assert second.picks.areas["4.1"].tolist() == [3, 5, 6, 7, 8, 9]
    head = load_head(str(tmp_path / "second.yaml"))
    rise = {name: (at - head.landmarks({})[name])[1] for name, at in head.landmarks({"AU12": 1}).items()}
    assert rise["mouth_corner_left"] == pytest.approx(rise["mouth_corner_right"] / 2, rel=0.1)


def test_unquoted_2_1_and_2_10_are_different_points(own_obj, tmp_path):
    (file := tmp_path / "typed.yaml").write_text(f"version: 1\nmodel: {own_obj}\npoints:\n  2.1: 5\n  2.10: 6\n")
    assert open_rigging(mapping_of(file)).picks.points == {"2.1": 5, "2.10": 6}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("points: {2.15: 1}", "no feature point '2.15'"),
        ("points: {2.1: 99999}", "outside 0"),
        ("points: {2.1: 1}\nareas: {2.2: 4}", "has an area, but no vertex"),
        ("points: {2.1: 1}\nareas: {2.1: 9-4}", "neither a vertex's number nor a run"),
        ("points: {2.1: 1}\nareas: {2.1: 0-999999999}", "there is no vertex 999999999"),
        ("points: {2.1: 1}\nunit: cm", "remove `unit`"),
    ],
)
def test_a_bad_entry_is_named_with_its_line(own_obj, tmp_path, text, cause):
    (file := tmp_path / "bad.yaml").write_text(f"version: 1\nmodel: {own_obj}\n{text}\n")
    with pytest.raises(FileError, match=rf"bad\.yaml, line [34] .*{cause}"):
        load_head(str(file))


def test_a_mesh_may_be_sculpted_but_not_numbered_anew(own, tmp_path):
    points, triangles = own_skin()
    file = write_rigging(tmp_path / "head.yaml", "head.obj", OWN_POINTS, topology=own.mesh.topology)
    write_obj(tmp_path / "head.obj", points * (1.1, 1, 1), triangles)
    assert open_rigging(mapping_of(file)).picks.points == OWN_POINTS
    write_obj(tmp_path / "head.obj", points[::-1], len(points) - 1 - triangles)
    with pytest.raises(FileError, match="not those that the points were picked on"):
        load_head(str(file))


def test_both_real_fdp_files_are_read(samples):
    xface, ttvs = (read_fdp(samples / f"mpeg4/{name}_head.fdp") for name in ("xface", "ttvs"))
    assert xface.units == {"IRISD": 16, "ES": 69, "ENS": 51, "MNS": 30, "MW": 50}
    assert (xface.mesh_file, xface.face, len(xface.points)) == ("alice.wrl", "alice.wrl_3", 35)
    assert (ttvs.mesh_file, ttvs.face, ttvs.units["MW"]) == ("song.WRL", "song_head-FACES", 24.9496)
    assert (ttvs.points[0].name, ttvs.points[0].vertex, *ttvs.points[0].area[:3]) == ("2.2", 18, 18, 174, 212)


def test_an_fdp_finds_its_mesh_and_overwrites_nothing_unasked(xface, capsys):
    assert main(["rig", str(xface), "--areas"]) == 0
    assert next(line for line in capsys.readouterr().out.splitlines() if line.startswith("MW")).split()[2] == "45"
    saved = yaml.safe_load(xface.with_suffix(".yaml").read_text())
    assert saved["points"] == {name: vertex + 4 for name, vertex in OWN_POINTS.items()}  # after the square's four
    assert saved["areas"]["2.1"] == f"11 {OWN_POINTS['2.1'] + 4}"
    assert main(["rig", str(xface)]) == 1
    assert "--overwrite" in capsys.readouterr().err


def test_an_fdp_serves_a_mesh_of_its_face_alone(xface, own, own_obj, capsys):
    assert picks_on(own.mesh.model, read_fdp(xface)).points == OWN_POINTS
    assert main(["rig", str(own_obj), "--fdp", str(xface), "--fapus"]) == 0
    assert "forehead_tilt" in capsys.readouterr().out
    assert not own_obj.with_suffix(".yaml").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><xfdp>&b;</xfdp>', "declares an XML entity"),
        ("<xfdp>" + " " * MAX_BYTES, "larger than the limit"),
        ("<xfdp>" + "<fdp/>" * 2001 + "</xfdp>", "expected 1 to 2,000"),
        ("<html/>", "not an Xface"),
        ('<xfdp>\n<fdp name="2.1" index="-1"/></xfdp>', "line 2.*not a vertex's number"),
        ('<xfdp><fdp name="2.1" index="1"><indices>1 x</indices></fdp></xfdp>', "'x' is not a vertex's number"),
        (fdp_text("face.wrl_0"), "has only 4; is this the mesh"),
        (fdp_text("chin"), "has no part 'chin'"),
    ],
    ids=range(8),
)
def test_a_bad_fdp_is_refused(xface, text, cause):
    xface.write_text(text)
    with pytest.raises(FileError, match=cause):
        picks_on(read_model(Reading(xface.with_suffix(".wrl"))), read_fdp(xface))


def read_wrl(folder, text):
    (folder / "a.wrl").write_text(f"#VRML V2.0 utf8\n{text}")
    return read_model(Reading(folder / "a.wrl"))


def test_vrml_transforms_and_reuse(tmp_path):
    turned = "Transform { translation 5 0 0 rotation 0 0 1 1.5707963 scale 2 2 2 children [USE S] }"
    first, second = read_wrl(tmp_path, f"DEF S Shape {{ geometry DEF a-FACES {SQUARE} }} # }}\n{turned}").meshes
    assert (first.name, first.triangles.tolist()) == ("a-FACES", [[0, 1, 2], [0, 2, 3]])
    assert second.points[1] == pytest.approx([5, 2, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "DEF a0 Group {}" + "".join(f"DEF a{n + 1} Group {{ children [USE a{n} USE a{n}] }}" for n in range(40)),
            "nodes",
        ),
        ("Group {" * 99 + "}" * 99, "nesting"),
        (f"Shape {{ geometry {SQUARE}", "cut short"),
        (f"Shape {{ geometry {SQUARE.replace('3, -1', '9, -1')} }}", "does not exist"),
    ],
    ids=range(4),
)
def test_bad_vrml_is_refused(tmp_path, text, cause):
    with pytest.raises(FileError, match=cause):
        read_wrl(tmp_path, text)
