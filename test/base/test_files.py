import pytest

from hefes_ros.base.discovery import describe_reach, keep_local_by_default
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import replacing, write_atomically
from hefes_ros.base.numbers import parse_number
from hefes_ros.base.xml_file import read_xml
from hefes_ros.base.yaml_file import read_yaml


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    write_atomically(tmp_path / "kept.txt", "old")
    with (
        pytest.raises(FileError, match=r"kept\.txt: cannot be written: No space"),
        replacing(tmp_path / "kept.txt") as scratch,
    ):
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.txt", "old")]


@pytest.mark.parametrize(
    ("text", "number"), [("0,5", 0.5), (" 1e-1 ", 0.1), ("\N{MINUS SIGN}0.25", -0.25), ("0,125", 0.125)]
)
def test_numbers_as_people_type_them(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(("text", "cause"), [("1,500", "ambiguous"), ("nan", "finite"), ("half", "not a number")])
def test_doubtful_numbers_are_refused(text, cause):
    with pytest.raises(HefesError, match=cause):
        parse_number(text)


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_yaml, b"[" * 500_000, "nesting"),
        (read_yaml, b"a: &a [1]\nb: [" + b"*a," * 2000 + b"]", "aliases"),
        (read_yaml, b"a: 1\n" * 300_000, "larger than"),
        (read_yaml, b"a:\n\tb: 1\n", "line 2.*spaces, not tabs"),
        (read_yaml, b"a: 1\nb: caf\xe9 noir\n", "line 2.*UTF-8"),
        (read_yaml, "a: 1\nb:\N{NO-BREAK SPACE}2\n".encode(), "line 2.*no-break space"),
        (read_yaml, b"# nothing\n", "is empty"),
        (read_xml, b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entity"),
        (read_xml, b"<a>" * 100_000, "nesting"),
        (read_xml, b"<a>\n<b></a>", "line 2.*mismatched tag"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_or_oversized_file_is_refused_by_name(tmp_path, read, content, cause):
    (tmp_path / "input").write_bytes(content)
    with pytest.raises(FileError, match=f"input.*{cause}"):
        read(tmp_path / "input")


@pytest.mark.parametrize(
    ("environment", "reach"),
    [
        ({}, "this machine only"),
        ({"ROS_DISTRO": "humble"}, "this machine only"),
        ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}, "the network"),
        ({"ROS_LOCALHOST_ONLY": "0"}, "the network"),
        ({"ROS_STATIC_PEERS": "robot.local"}, "this machine and robot.local"),
    ],
)
def test_discovery_stays_local_unless_the_environment_says_otherwise(environment, reach):
    keep_local_by_default(environment)
    assert reach in describe_reach(environment)


@pytest.mark.parametrize(
    ("distro", "has_old_name"), [("jazzy", True), ("", True), ("kilted", False), ("rolling", False)]
)
def test_the_dds_profile_goes_by_the_name_that_the_distro_takes(distro, has_old_name):
    keep_local_by_default(environment := {"ROS_DISTRO": distro})
    assert ("FASTRTPS_DEFAULT_PROFILES_FILE" in environment) == has_old_name
    assert environment["FASTDDS_DEFAULT_PROFILES_FILE"].endswith(".xml")


@pytest.mark.parametrize(
    "environment",
    [
        {"FASTRTPS_DEFAULT_PROFILES_FILE": "mine.xml", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"},
        {"FASTDDS_DEFAULT_PROFILES_FILE": "mine.xml", "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"},
        {"FASTDDS_BUILTIN_TRANSPORTS": "LARGE_DATA", "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"},
        {"ROS_DISTRO": "humble", "ROS_LOCALHOST_ONLY": "1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"},
    ],
)
def test_no_dds_profile_overrides_the_users_choice_of_transports(environment):
    keep_local_by_default(after := dict(environment))
    assert after == environment
