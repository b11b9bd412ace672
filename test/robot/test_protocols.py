"""Drivers and emulators, each against the makers' byte vectors."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robot import DRIVERS, calibration_of, small_head

from hefes_ros.robot.boards import dynamixel, feetech, maestro
from hefes_ros.robot.boards.choice import protocol_for, wire_shortfall
from hefes_ros.robot.emulators.device import SerialLine
from hefes_ros.robot.emulators.dynamixel import EmulatedDynamixels, crc16
from hefes_ros.robot.emulators.feetech import EmulatedFeetechs
from hefes_ros.robot.emulators.firmata import EmulatedFirmata
from hefes_ros.robot.emulators.head import serial_board_for
from hefes_ros.robot.emulators.maestro import EmulatedMaestro, crc7
from hefes_ros.robot.emulators.pca9685 import EmulatedPca9685
from hefes_ros.robot.emulators.ssc32 import EmulatedSsc32
from hefes_ros.robot.i2c_port import run_transfers

B = bytes.fromhex


def line_of(driver, outputs, lowest=600, highest=1000, **board):
    servos = {f"s{n}": {"output": n, "min": lowest, "max": highest, "neutral": lowest} for n in outputs}
    return calibration_of({"boards": {"b": {"driver": driver, **board}}, "servos": servos}).lines[0]


def protocol(*arguments, **options):
    return protocol_for(line_of(*arguments, **options))


def told(board, data, at=0.0):
    """A byte at a time, as a wire brings them. Returns the reply."""
    line = SerialLine(board, 10**9)
    for byte in data:
        line.write(bytes([byte]), at)
    return line.read(at + 1)


def test_ssc32():
    assert protocol("ssc32", [5, 10]).frame([0, 1], [1600, 750]) == b"#5P1600#10P750\r"
    assert protocol("ssc32", [5, 10]).release([1]) == b"#10P0\r"
    assert protocol("ssc32", [5]).check(0).parse(B("96")).position == 1505
    board = EmulatedSsc32()
    told(board, B("23 35 50 31 35 30 30 53 37 35 30 0D") + B("23 33 50 31 36 30 30 54 31 30 30 30 0D"))
    assert board.outputs == {5: 1500, 3: 1600}
    assert told(board, b"qp5 qp3 QP9\rQ\r", 0.01) == B("96 A0 00") + b".", "a first move ignores S and T"
    told(board, b"#17P2250#2P1250\r#5 P1600 #17 P750 S500 #2 P2250 T2000\r", 10)
    assert [board.width_at(channel, 11.5) for channel in (5, 17, 2)] == pytest.approx([1550, 1500, 1750], abs=0.01)
    assert (told(board, b"Q\r", 12.9), told(board, b"Q\r", 13.1)) == (b"+", b".")
    told(board, b"#3P9\x1b#5P0\r#2L\r", 20)
    assert board.outputs == {3: 1600, 17: 750}
    assert not board.complaints


def test_maestro_driver():
    assert protocol("maestro", [0, 2]).frame([0, 1], [6000, 6000]) == B("84 00 70 2E 84 02 70 2E")
    assert protocol("maestro", [0], device=12).frame([0], [6000]) == B("AA 0C 04 00 70 2E")
    assert protocol("maestro", [0], device=12, crc=True).frame([0], [6000]) == B("AA 0C 04 00 70 2E 22")
    assert protocol("maestro", [0], crc=True).check(0).data.endswith(B("A1 1B"))
    assert maestro.with_crc7(B("83 01")) == B("83 01 17")
    reading = protocol("maestro", [0]).check(0).parse(B("70 17 10 00"))
    assert reading.position == 1500
    assert "protocol error" in reading.fault


def test_maestro_emulator():
    assert crc7(B("83 01")) == 0x17
    board = EmulatedMaestro()
    told(board, B("84 03 50 0F  84 02 10 4E  9F 02 03 00 00 70 2E  87 05 0C 01  AA 0C 04 00 70 2E  AA 0D 04 01 70 2E"))
    assert (board.outputs, board.speeds) == ({2: 2500, 4: 1500, 0: 1500}, {5: 140})
    assert told(board, B("90 04 A1")) == B("70 17 00 00")
    assert told(board, B("84 00 70 A1 A1")) == B("10 00 00 00"), "a packet cut short is an error, which reading clears"
    assert board.outputs == {}
    board = EmulatedMaestro({12: True})
    assert told(board, B("84 00 70 2E 2B  9F 02 03 00 00 70 2E 24  A1 1B")) == B("00 00")
    assert board.outputs == {0: 1500, 4: 1500}
    assert told(board, B("84 00 70 2E 2A  A1 1B")) == B("08 00")


SYNC_WRITE = B("FF FF FD 00 FE 11 00 83 74 00 04 00 01 96 00 00 00 02 AA 00 00 00 82 87")
READ_POSITION, POSITION_166 = (
    B("FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"),
    B("FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C C0"),
)


def test_dynamixel_driver():
    bus = protocol("dynamixel", [1, 2])
    assert bus.frame([0, 1], [150, 170]) == SYNC_WRITE
    assert bus.reboot(0) == B("FF FF FD 00 01 03 00 08 2F 4E")
    position = bus.survey(0)[-1]
    assert position.data == READ_POSITION
    assert position.parse(b"\xff\xff" + READ_POSITION + POSITION_166).position == 166, "after noise and an echo"
    assert position.parse(POSITION_166[:-1] + b"\0") is None
    assert bus.survey(1)[-1].parse(POSITION_166) is None, "another servo's"
    stuffed = B("FF FF FD 00 01 0A 00 03 74 00 FF FF FD FD FF 23 E5")
    assert dynamixel.packet(1, 3, B("74 00") + (-131073).to_bytes(4, "little", signed=True)) == stuffed


def test_dynamixel_emulator():
    assert crc16(b"123456789") == 0xFEE8
    bus = EmulatedDynamixels({1: 166, 2: 2079})
    done = B("FF FF FD 00 01 04 00 55 00 A1 0C")
    assert told(bus, B("FF FF FD 00 01 03 00 01 19 4E")) == B("FF FF FD 00 01 07 00 55 00 06 04 26 65 5D")
    assert told(bus, READ_POSITION) == POSITION_166
    both = POSITION_166 + B("FF FF FD 00 02 08 00 55 00 1F 08 00 00 BA BE")
    assert told(bus, B("FF FF FD 00 FE 09 00 82 84 00 04 00 01 02 CE FA")) == both
    assert told(bus, B("FF FF FD 00 01 09 00 03 74 00 00 02 00 00 CA 89")) == done
    assert bus.outputs == {}
    assert told(bus, B("FF FF FD 00 01 06 00 03 40 00 01 DB 66")) == done
    assert bus.outputs == {1: 512}
    assert told(bus, SYNC_WRITE) == b""
    assert bus.outputs == {1: 150}
    bus.trip(1, 0x20, 0.0)
    assert told(bus, B("FF FF FD 00 01 07 00 02 46 00 01 00 3C A3")) == B("FF FF FD 00 01 05 00 55 80 20 99 21")
    assert told(bus, B("FF FF FD 00 01 03 00 08 2F 4E")) == done


@given(st.sampled_from([-131073, -1, -3]) | st.integers(-(2**31), 2**31 - 1))
def test_any_dynamixel_position_comes_through_the_stuffing(position):
    query = protocol("dynamixel", [1]).survey(0)[-1]
    assert query.parse(told(EmulatedDynamixels({1: position}), query.data)).position == position


FOUR_GOALS = B("FF FF FE 20 83 2A 06" + "".join(f" 0{n} 00 08 00 00 E8 03" for n in (1, 2, 3, 4)) + " 58")


def test_feetech_driver():
    bus = protocol("feetech_sts", [1, 2, 3, 4])
    bus.cap_speeds(dict.fromkeys(range(4), 1000))
    assert bus.frame(range(4), [2048] * 4) == FOUR_GOALS
    assert feetech.packet(1, 2, B("38 02")) == B("FF FF 01 04 02 38 02 BE")
    assert feetech.reply_data(1, 2, B("FF FF 01 04 00 18 05 DD")) == B("18 05")
    assert feetech.reply_data(1, 2, B("FF FF 01 04 00 18 05 DC")) is None
    assert protocol("feetech_scs", [1]).frame([0], [1000])[7:10] == B("01 03 E8")


def test_feetech_emulator():
    bus = EmulatedFeetechs({1: 1304, 2: 2047, 3: 0, 4: 0})
    assert told(bus, B("FF FF 01 02 01 FB")) == B("FF FF 01 02 00 FC")
    assert told(bus, B("FF FF 01 04 02 38 02 BE")) == B("FF FF 01 04 00 18 05 DD")
    bus.push(1, 2048)
    assert told(bus, B("FF FF FE 06 82 38 08 01 02 36")).startswith(
        B("FF FF 01 0A 00 00 08 00 00 00 00 79 1E 55 FF FF 02")
    )
    told(bus, FOUR_GOALS + feetech.packet(0xFE, 3, B("28 01")))
    assert bus.outputs == dict.fromkeys((1, 2, 3, 4), 2048)
    told(bus, B("FF FF FE 0A 83 2A 02 01 00 02 02 E8 03 58"))
    scs = EmulatedFeetechs({1: 0, 2: 0}, is_scs=True)
    told(scs, B("FF FF FE 0A 83 2A 02 01 02 00 02 03 E8 58") + feetech.packet(0xFE, 3, B("28 01")))
    assert scs.outputs == {1: 512, 2: 1000} == {n: bus.outputs[n] for n in (1, 2)}


def test_a_feetech_frame_of_many_servos_is_split():
    line = line_of("feetech_sts", range(1, 65))
    board = serial_board_for(line)
    told(board, protocol_for(line).engage(range(64), [700] * 64))
    assert board.outputs == dict.fromkeys(range(1, 65), 700)


def test_firmata():
    driver = protocol("firmata", [9, 20], 544, 2500)
    assert driver.frame([0, 1], [1500, 1500]) == B("E9 5C 0B  F0 6F 14 5C 0B F7")
    assert driver.engage([0], [1500, 0]) == B("F0 70 09 20 04 44 13 F7  E9 5C 0B")
    board = EmulatedFirmata()
    told(board, B("F0 70 09 74 03 44 13 F7  F4 09 04  E9 5C 0B  F4 14 04  F0 6F 14 5C 0B F7"))
    assert board.outputs == {9: 1500, 20: 1500}
    assert driver.check(0).parse(B("E0 01 02") + told(board, driver.check(0).data)).position == 1500
    told(board, B("E9 74 03"))
    assert board.outputs[9] == 2500, "500 is read as degrees"


def test_a_full_firmata_is_noticed_although_the_pin_passes_for_a_servo():
    complaint = B("F0 71") + "Max servos attached".encode("utf-16-le") + B("F7")
    reading = protocol("firmata", [9], 544, 2500).check(0).parse(complaint + B("F0 6E 09 04 5C 0B F7"))
    assert not reading.is_usable
    assert "no room" in reading.fault


@given(st.integers(544, 2490), st.integers(10, 2000))
def test_firmata_limits_never_overflow(lowest, travel):
    highest = min(lowest + travel, 2500)
    driver, board = protocol("firmata", [9], lowest, highest), EmulatedFirmata()
    told(board, driver.engage([0], [lowest]) + driver.frame([0], [highest]))
    assert [command.position for command in board.log] == [lowest, highest]


def test_pca9685():
    chip = EmulatedPca9685(wait=lambda _: None)
    for write in ("00 10", "FE 79", "00 20", "00 A0", "06 00 00 33 01"):
        chip.write(B(write))
    assert chip.outputs == pytest.approx({0: 307 * 4.88})
    chip.write(B("FD 10"))
    assert chip.outputs == {}
    writes = []
    chip.write = writes.append
    run_transfers(chip, protocol("pca9685", [0, 1, 5]).engage([0, 1, 2], [307, 102, 512]))
    assert writes == [
        B(w) for w in ("FD 10", "00 10", "FE 79", "00 20", "06 00 00 33 01 00 00 66 00", "1A 00 00 00 02")
    ]


@pytest.mark.parametrize("clock_hz", [23e6, 25e6, 27e6])
def test_a_pca9685_is_true_to_its_own_clock(clock_hz):
    driver, chip = protocol("pca9685", [0], clock=clock_hz), EmulatedPca9685(clock_hz, wait=lambda _: None)
    run_transfers(chip, driver.engage([0], [round(1500 / driver.step)]))
    assert chip.outputs[0] == pytest.approx(1500, abs=2.5)
    assert not chip.complaints


@pytest.mark.parametrize("driver", [driver for driver in DRIVERS if driver != "pca9685"])
@given(noise=st.binary(max_size=80))
def test_noise_breaks_neither_an_emulator_nor_a_parser(driver, noise):
    line = NOISE_LINES[driver]
    assert isinstance(told(serial_board_for(line), noise), bytes)
    for query in protocol_for(line).survey(0):
        reading = query.parse(noise)
        assert reading is None or reading.position is None or 0 <= reading.position <= 4096


NOISE_LINES = {driver: calibration_of(small_head(driver)).lines[0] for driver in DRIVERS}


def test_the_wire_takes_its_time():
    board = EmulatedSsc32()
    line = SerialLine(board, 9600)
    line.write(b"#0P1500\rQP0\r", 0.0)
    assert line.read(12.9 / 960) == b""
    assert line.read(13.2 / 960) == b"\x96"
    assert board.log[0].time == pytest.approx(8 / 960)


@pytest.mark.parametrize(
    ("driver", "baud", "frame_bytes"), [("ssc32", 9600, 247 + 5 + 1), ("dynamixel", 57600, 174 + 14 + 18)]
)
def test_the_budget_of_32_servos(driver, baud, frame_bytes):
    line = line_of(driver, range(32), 1000, 2000, baud=baud)
    assert protocol_for(line).frames_per_second() == pytest.approx(baud / 10 / frame_bytes)
    assert f"{baud} baud cannot carry 50 frames" in wire_shortfall(line, 50)
    assert wire_shortfall(line_of(driver, range(32), baud=1_000_000), 50) == ""
