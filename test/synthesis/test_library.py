import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import AffectPoint, Expression
from hefes_ros.synthesis.library import Library, read_expression, write_expression

SMIRK = Expression("smirk", {"AU12L": 0.5, "AU14": 0.25}, AffectPoint(0.3, -0.1, 0.5), {"ears": 0.5})

# Version 1 of each format, as released. They must open for ever.
SMIRK_YAML = """\
version: 1
name: smirk
valence: 0.3
arousal: -0.1
dominance: 0.5
action_units:
  AU12L: 0.5
  AU14: 0.25
robot_channels:
  ears: 0.5
"""
SMIRK_XML = """\
<?xml version="1.0" encoding="utf-8"?>
<FACEMotion version="1">
  <Name>smirk</Name>
  <ECSCoord><Pleasure>0.3</Pleasure><Arousal>-0.1</Arousal><Dominance>0.5</Dominance></ECSCoord>
  <ActionUnits>
    <ActionUnit><Name>AU12L</Name><Value>0.5</Value></ActionUnit>
    <ActionUnit><Name>AU14</Name><Value>0.25</Value></ActionUnit>
  </ActionUnits>
  <RobotChannels><Channel><Name>ears</Name><Value>0.5</Value></Channel></RobotChannels>
</FACEMotion>
"""

# The action units that the published tables agree on.
CORE_UNITS = {
    "happy": ["AU6L", "AU12R"],
    "sad": ["AU1L", "AU4R", "AU15L"],
    "surprised": ["AU1L", "AU2R", "AU5L", "AU26"],
    "afraid": ["AU1L", "AU4R", "AU5L", "AU20R"],
    "angry": ["AU4L", "AU7R"],
    "disgusted": ["AU9L", "AU10R"],
    "contempt": ["AU14L"],
}


@pytest.mark.parametrize(("name", "units"), CORE_UNITS.items())
def test_the_builtin_emotions_have_their_published_action_units(name, units):
    assert all(Library().get(name).action_units[unit] > 0.2 for unit in units)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", SMIRK_YAML.encode()),
        ("a.YML", SMIRK_YAML.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.yaml", SMIRK_YAML.encode("utf-16")),
        ("a.yaml", SMIRK_YAML.replace(".", ",").replace("valence", "Valence").replace("AU14", "au 014").encode()),
        ("Smirk.yaml", SMIRK_YAML.replace("version: 1\nname: smirk\n", "").encode()),
        ("a.xml", SMIRK_XML.encode()),
        ("a.xml", SMIRK_XML.replace("Pleasure", "pleasure").replace("0.25", " 0,25 ").encode("utf-8-sig")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_expression(tmp_path / name) == SMIRK


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        (".yaml", "AU14: 0.25", "AU14: 25", r"line 8 \(action_units.AU14\): AU14 is 25, outside 0..1"),
        (".yaml", "AU14", "AU144", "line 8.*did you mean 'AU14'"),
        (".yaml", "AU14", "au12l", "line 8.*twice"),
        (".yaml", "valence", "valance", "line 3.*did you mean 'valence'"),
        (".yaml", "arousal: -0.1\n", "", "both valence and arousal"),
        (".yaml", "version: 1", "version: 2\nnovelty: 1", "line 1.*newer hefes_ros"),
        (".yaml", "name: smirk", "name: ../up", "must be a letter"),
        (".xml", "0.25", "25", "line 7.*outside 0..1"),
        (".xml", "ECSCoord", "ECSCord", "line 4.*did you mean 'ECSCoord'"),
        (".xml", "ActionUnits", "ServoMotorsList", "hefes import-face"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(tmp_path, suffix, old, new, message):
    path = tmp_path / f"faulty{suffix}"
    path.write_text({".yaml": SMIRK_YAML, ".xml": SMIRK_XML}[suffix].replace(old, new))
    with pytest.raises(FileError, match=f"faulty.*{message}"):
        read_expression(path)


expressions = st.builds(
    Expression,
    name=st.sampled_from(["no", "null", "gêne", "Shy smile"]),
    action_units=st.dictionaries(st.sampled_from(STANDARD.names), st.sampled_from([0, 1e-9, 0.1, 1 / 3, 0.6])),
    affect=st.none() | st.builds(AffectPoint, *[st.floats(-1, 1)] * 3),
    description=st.text("a <&>:#'\"\né\x01", max_size=8),
)


@given(expression=expressions, suffix=st.sampled_from([".yaml", ".xml"]))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_what_is_written_reads_back_the_same(tmp_path, expression, suffix):
    write_expression(expression, tmp_path / f"kept{suffix}")
    assert read_expression(tmp_path / f"kept{suffix}") == expression


@pytest.mark.parametrize("suffix", [".yaml", ".xml"])
def test_channels_of_one_value_are_not_taken_for_each_other(tmp_path, suffix):
    everything = Expression("everything", dict.fromkeys(STANDARD.names, 0.5))
    write_expression(everything, tmp_path / f"kept{suffix}")
    assert read_expression(tmp_path / f"kept{suffix}") == everything


def test_a_saved_expression_survives_a_restart_and_hides_a_builtin_one_until_deleted():
    shipped = Library().get("happiness")
    Library().save(Expression("Happy", {"AU12": 0.1}))
    assert Library().get("happiness").action_units == {"AU12L": 0.1, "AU12R": 0.1}
    Library().delete("happy")
    assert Library().get("happiness") == shipped
    with pytest.raises(HefesError, match="built in"):
        Library().delete("happy")


def test_saving_never_overwrites_unasked_nor_a_file_that_it_cannot_read(tmp_path):
    library = Library(tmp_path)
    library.save(SMIRK)
    with pytest.raises(FileError, match="overwrite"):
        library.save(Expression("smirk", {}))
    (tmp_path / "draft.yaml").write_text("action_units: [unfinished")
    with pytest.raises(FileError, match="in the way"):
        library.save(Expression("draft", {}), overwrite=True)
    assert library.get("smirk") == SMIRK
    assert ["draft.yaml" in problem for problem in library.problems] == [True]


def test_an_edit_on_disk_is_seen_and_a_second_file_of_one_name_is_reported(tmp_path):
    library = Library(tmp_path, builtin=False)
    (tmp_path / "a.xml").write_text(SMIRK_XML)
    (tmp_path / "b.yaml").write_text(SMIRK_YAML)
    library.refresh()
    assert list(library.expressions) == ["neutral", "smirk"]
    assert "already defined by a.xml" in library.problems[0]
