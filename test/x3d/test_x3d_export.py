import os
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation
from support.browser import until
from support.x3d import document, route
from support.x_ite import SIDE, picture_at, serving

from hefes_ros.avatar.landmarks.places import find_landmarks
from hefes_ros.avatar.renderer import Renderer
from hefes_ros.cli.main import main
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.heads import load_head
from hefes_ros.formats.models.x3d_export import export_x3d
from hefes_ros.formats.recordings import read_recording
from hefes_ros.formats.x3d.names import HINGES
from hefes_ros.formats.x3d.skeleton import facial_joints


def numbers(tag, field, width=1):
    return np.array(tag.get(field, "").split(), float).reshape(-1, width)


def poses_at(recording, times):
    poses = np.zeros((len(times), len(STANDARD)))
    for name, values in zip(recording.names, recording.values.T, strict=True):
        poses[:, STANDARD.index[name]] = np.interp(times, recording.times, values)
    return poses


@pytest.fixture(scope="module")
def tree(exported):
    return ElementTree.parse(exported)


@pytest.fixture(scope="module")
def again(exported):
    return load_head(str(exported))


@pytest.fixture(scope="module")
def schema(samples):
    """Without the schema of XML signatures, which it would fetch."""
    etree = pytest.importorskip("lxml.etree")
    source = etree.parse(samples / "x3d/schema/x3d-4.0.xsd", etree.XMLParser(no_network=True))
    for tag in source.xpath("//*[local-name()='import' or @ref='ds:Signature']"):
        tag.getparent().remove(tag)
    return etree.XMLSchema(source), etree


def test_it_validates_against_the_x3d_4_schema(exported, schema):
    validator, etree = schema
    parsed = etree.parse(exported, etree.XMLParser(no_network=True, huge_tree=True))
    assert validator.validate(parsed), str(validator.error_log)[:1000]
    assert not validator.validate(etree.fromstring('<X3D profile="Core" version="4.0"><Scene><Face/></Scene></X3D>'))


def test_it_has_the_seven_facial_joints_and_a_displacer_for_each_action_unit(tree):
    skull = tree.find(".//HAnimJoint[@name='humanoid_root']/HAnimJoint[@name='skullbase']")
    sided = {f"{side}_{part}_joint" for side in "lr" for part in ("eyeball", "eyebrow", "eyelid")}
    assert {joint.get("name") for joint in skull.findall("HAnimJoint")} == sided | {"temporomandibular"}
    names = [displacer.get("name") for displacer in skull.findall("HAnimDisplacer")]
    assert all(names.count(f"{channel.name}_action") == 1 for channel in STANDARD.channels if channel.facial)


def test_its_sites_are_the_landmarks(tree, head):
    sites = {site.get("name"): site for site in tree.iterfind(".//HAnimSegment/HAnimSite")}
    assert len(sites) == len(tree.findall(".//HAnimHumanoid/HAnimSite")) == 122
    for name, vertex in find_landmarks(head, 3).items():
        np.testing.assert_allclose(numbers(sites[f"{name}_pt"], "translation")[:, 0], head.points[vertex], atol=1e-5)
    assert sites["mid_chin_pt"] in tree.find(".//HAnimSegment[@name='jaw']")


def test_adding_up_its_displacers_gives_the_head_s_own_vertices(tree, head, shown):
    """By H-Anim's rule, with none of our reader."""
    named = {tag.get("DEF"): tag for tag in tree.iter()}
    for second, pose in enumerate(list(shown.values())[:4]):
        points = numbers(named["skin_points"], "point", 3)
        for each in tree.iterfind(".//ROUTE[@toField='weight']"):
            source, displacer = named[each.get("fromNode")], named[each.get("toNode")]
            weight = np.interp(second / (len(shown) - 1), *(numbers(source, key)[:, 0] for key in ("key", "keyValue")))
            moved = numbers(displacer, "coordIndex")[:, 0].astype(int)
            points[moved] += weight * numbers(displacer, "displacements", 3)
        np.testing.assert_allclose(points, head.vertices(pose), atol=4e-4)


@pytest.mark.parametrize("name", HINGES)
def test_turning_a_joint_is_like_its_action_units_and_reads_back_as_them(head, name, tmp_path):
    joints = facial_joints(head)
    np.testing.assert_allclose(sum(joint.weights for joint in joints.values()), 1, atol=1e-6)
    joint, true = joints[name], head.vertices(dict.fromkeys(HINGES[name], 1)) - head.points
    arms = head.points - joint.centre
    turned = joint.weights[:, None] * (Rotation.from_rotvec([joint.full_turn, 0, 0]).apply(arms) - arms)
    assert np.linalg.norm(turned - true) < 0.5 * np.linalg.norm(true)
    scene = f"""<HAnimJoint DEF="j" name="{name}"/><TimeSensor DEF="t" loop="true"/>
    <OrientationInterpolator DEF="o" key="0" keyValue="1 0 0 {joint.full_turn / 2}"/>"""
    scene += route("t", "fraction_changed", "o", "set_fraction") + route("o", "value_changed", "j", "rotation")
    (tmp_path / "a.x3d").write_text(document(scene))
    recording = read_recording(tmp_path / "a.x3d")
    assert recording.names == HINGES[name]
    np.testing.assert_allclose(recording.values, 0.5, atol=0.02)


def test_every_channel_comes_back(head, tmp_path):
    random = np.random.default_rng(0)
    poses = random.uniform(STANDARD.lowest, STANDARD.highest, (40, len(STANDARD)))
    poses[10:20], poses[25:, ::3] = poses[9], 0.0
    times = np.r_[0, np.cumsum(random.uniform(0.01, 0.3, len(poses) - 1))]
    (tmp_path / "a.x3d").write_bytes(export_x3d(head, "facs", times, poses, level=0))
    recording = read_recording(tmp_path / "a.x3d")
    assert recording.names == STANDARD.names
    np.testing.assert_allclose(poses_at(recording, times), poses, atol=0.01)


@settings(max_examples=15)
@given(arrays(float, len(STANDARD), elements=st.floats(-1, 1)))
def test_it_loads_back_with_the_same_vertices_in_any_pose(head, again, pose):
    np.testing.assert_allclose(again.vertices(pose), head.vertices(pose), atol=7e-4)


def test_it_loads_back_to_the_same_picture(head, again, shown):
    with Renderer(head, 240, 300) as first, Renderer(again, 240, 300) as second:
        for pose in shown.values():
            assert np.abs(first.render(pose).astype(int) - second.render(pose)).mean() < 0.7


def test_the_command_exports_a_recording_with_arkit_s_names(head, tmp_path, capsys):
    (tmp_path / "in.csv").write_text("time,AU12L,eye_yaw,head_roll\n0,0,0,0\n1,0.8,0.2,0.3\n2,0.8,0.2,0.3\n")
    command = ["head", "export", str(out := tmp_path / "out.x3d"), "--timeline", str(tmp_path / "in.csv")]
    assert not main([*command, "--names", "arkit", "--level", "1"])
    assert {f"{name}_action" for name in arkit.NAMES} <= {tag.get("name") for tag in ElementTree.parse(out).iter()}
    expected = STANDARD.pose({"AU12L": 0.8, "eye_yaw": 0.2, "head_roll": 0.3})
    np.testing.assert_allclose(poses_at(read_recording(out), [1.5])[0], expected, atol=0.01)
    assert main(command)
    assert "--overwrite" in capsys.readouterr().err


def test_it_plays_in_x_ite_as_in_our_renderer(request, exported, head, shown):
    if not (folder := os.environ.get("HEFES_X_ITE")):
        pytest.skip("HEFES_X_ITE does not name the folder of the npm package x_ite")
    with serving(folder, exported) as url:
        page = request.getfixturevalue("open_page")(url, (SIDE, SIDE))
        assert page.evaluate("loading")
        # Left alone, the clock drives the face.
        state = """[...['AU12L', 'AU43L', 'AU26'].map(name => node(`hanim_${name}_action`).weight),
                    node('hanim_l_eyeball_joint').rotation.angle].join()"""
        first = page.evaluate(state)
        until(page, lambda: page.evaluate(state) != first, "the clock")
        theirs = [picture_at(page, fraction) for fraction in np.linspace(0, 1, len(shown))]
    with Renderer(head, SIDE, SIDE) as renderer:
        ours = [renderer.render(pose) for pose in shown.values()]
    # The lighting differs, so compare how each pose changes the picture at rest.
    changes = [(p.mean(axis=2) - each[0].mean(axis=2)).ravel() for each in (ours, theirs) for p in each[1:]]
    count = len(shown) - 1
    likeness = np.corrcoef(changes)[:count, count:]
    assert likeness.diagonal().min() > 0.65, likeness.round(2)
    assert likeness.argmax(axis=1).tolist() == list(range(count))
