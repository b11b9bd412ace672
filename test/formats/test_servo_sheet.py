import pytest

from hefes_ros.base.errors import FileError
from hefes_ros.formats.servo_sheet import DegreeScale, read_servo_sheet
from hefes_ros.robot.drivers import DRIVERS

CLEAN = "name,output,min,max,neutral,drives\njaw,2,1008,1936,1472,AU26\nbrow,3,1936,1008,1472,AU1L -AU4L\n"


@pytest.fixture
def read(tmp_path):
    def reader(text, driver="ssc32", scale=None):
        (tmp_path / "servos.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_servo_sheet(tmp_path / "servos.csv", DRIVERS[driver], scale).write(tmp_path / "head.yaml")

    return reader


def test_a_clean_sheet(read):
    head = read(CLEAN)
    assert head.duty_us(head.channels.pose({"AU26": 1, "AU1": 1})) == {"jaw": 1936, "brow": 1008}
    assert head.duty_us(head.channels.pose({"AU4": 0.5})) == {"jaw": 1472, "brow": 1704}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy head, 2nd try\r\n\r\n" + CLEAN.replace("\n", ",,\r\n") + ",,,\r\n",
        CLEAN.replace(",", ";").replace("1472", "1472,0"),
        "sep=;\n" + CLEAN.replace(",", " ; "),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace("name,output,min,max,neutral,drives", "Servo Name,PIN,minPulse,Max (µs),Rest [us],Action units"),
        CLEAN.replace("1008", "45").replace("1936", "135").replace("1472", "90"),
        CLEAN.replace("1008", "45°").replace("1936", "135 deg").replace("1472", "1472 us"),
        CLEAN.replace("min,", "min angle,").replace("1008,1936", "45,1936").replace("1936,1008", "135,1008"),
        CLEAN.replace("AU1L -AU4L", '"au01l, -au4l"'),
    ],
)
def test_as_people_save_it(read, text):
    assert read(text).servos == read(CLEAN).servos


def test_a_comment_is_skipped_but_a_numbered_servo_is_not(read):
    assert list(read(CLEAN.replace("jaw", "# measured, twice\n#1 jaw")).index) == ["#1 jaw", "brow"]


def test_a_lid_is_made_quick_and_a_neck_slow(read):
    lid, neck = read(CLEAN.replace("AU26", "AU45").replace("AU1L -AU4L", "-head_yaw")).servos
    assert lid.speed > read(CLEAN).servos[0].speed > neck.speed


def test_another_degree_scale_and_counts(read):
    sheet = "name,id,min,max,rest\njaw,1,27,270,135\n"
    jaw = read(sheet, scale=DegreeScale(500, 2500, 270)).servos[0]
    assert (jaw.lowest, jaw.neutral, jaw.highest) == (700, 1500, 2500)
    assert read(sheet, "dynamixel").servos[0].lowest == 27
    with pytest.raises(FileError, match=r"270 degrees is outside 0\.\.180"):
        read(sheet)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("1008", "5000", 1), "line 2: servo 'jaw': the limit 5000 is outside"),
        (CLEAN.replace("1472", "90", 1), "line 2: .*neutral 90 is outside"),
        (CLEAN.replace("1008", '"1,008"'), "line 2, column 'min': '1,008' is ambiguous"),
        (CLEAN.replace("1008", "1,008"), "line 2: has 7 cells under 6 columns"),
        (CLEAN.replace("1472", ""), "line 2, column 'neutral': is empty"),
        (CLEAN.replace("brow,3", "brow,2"), "line 3: output 2 is already used by 'jaw'"),
        (CLEAN.replace("brow", "jaw"), "line 3: 'jaw' is given twice"),
        (CLEAN.replace("AU26", "AU62x"), "column 'drives': unknown channel"),
        (CLEAN.replace("AU26", '"AU26'), "not valid CSV"),
        (CLEAN.replace("drives", "min us"), "both give the min"),
        (CLEAN.replace("neutral", "colour"), "no column 'neutral'"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace("1008", "1.008").replace("1936", "1.936").replace("1472", "1.472"), "line 2: these could be"),
        ("", "no header row"),
    ],
)
def test_what_is_refused(read, text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)
