import pytest

from hefes_ros.base.errors import FileError
from hefes_ros.formats.maestro_settings import read_maestro_settings

SETTINGS = """<UscSettings version="1">
<SerialMode>USB_CHAINED</SerialMode><SerialDeviceNumber>13</SerialDeviceNumber><EnableCrc>true</EnableCrc>
<Channels>
<Channel name="lid" mode="Servo" min="1984" max="10240" homemode="Goto" home="5001" neutral="6000"
 speed="140" acceleration="8"/>
<Channel name="switch" mode="Input" min="0" max="1024" homemode="Ignore" home="0" neutral="1024"/>
<Channel name="lid" mode="Servo" min="6400" max="8000" homemode="Off" home="6400" neutral="6000" speed="0"/>
<Channel name="" mode="Servo" min="3968" max="8000" homemode="Off" home="3968" neutral="6000"/>
</Channels></UscSettings>"""


def test_units_names_and_rest_positions(tmp_path):
    (tmp_path / "settings.txt").write_text(SETTINGS)
    draft = read_maestro_settings(tmp_path / "settings.txt")
    head = draft.write(tmp_path / "head.yaml")
    assert [(s.name, s.output, s.lowest, s.neutral, s.highest) for s in head.servos] == [
        ("lid", 0, 500, 1250.25, 2500),
        ("lid_2", 2, 1600, 1800, 2000),
        ("servo_3", 3, 992, 1500, 2000),
    ]
    assert head.servos[0].speed == 350 / 0.1, "the maker's example: at 140, 1000 to 1350 us takes 100 ms"
    assert head.servos[0].acceleration == 8 * 25 / 0.08
    assert (head.boards[0].device, head.boards[0].crc) == (13, True)
    assert "no rest position for lid_2, servo_3" in draft.notes[0]
    assert "servo_3 are the factory's" in draft.notes[1]


def test_a_real_file(samples, tmp_path):
    draft = read_maestro_settings(samples / "calibration/maestro/maestro_settings.txt")
    head = draft.write(tmp_path / "head.yaml")
    assert [(s.output, s.lowest, s.neutral, s.highest) for s in head.servos] == [(n, 800, 1500, 2320) for n in range(4)]
    assert head.boards[0].baud == 9600
    assert "ignores commands over USB" in draft.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('max="10240"', 'max="1900"', "line 4 .*quarters of a microsecond"), ('"Servo"', '"Output"', "no channel is set")],
)
def test_what_is_refused(tmp_path, old, new, cause):
    (tmp_path / "settings.txt").write_text(SETTINGS.replace(old, new))
    with pytest.raises(FileError, match=cause):
        read_maestro_settings(tmp_path / "settings.txt")
