"""The real ports under the real runner, without ROS."""

import errno
import fcntl
import os
import termios
import tty
from contextlib import ExitStack, suppress

import pytest
from support.graph import wait_until
from support.robot import calibration_of, small_head

from hefes_ros.robot.emulators.head import EmulatedHead
from hefes_ros.robot.head import Head, HeadSettings
from hefes_ros.robot.i2c_port import I2cPort, transfer
from hefes_ros.robot.port import opening_error
from hefes_ros.robot.runner import Runner
from hefes_ros.robot.serial_port import SerialPort


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


def running(cleanup, calibration, port_for):
    runner = Runner(Head(calibration, port_for, HeadSettings(input_timeout=60)))
    runner.head.activate()
    runner.start()
    cleanup.callback(runner.wait)
    cleanup.callback(runner.finish)
    return runner


def test_a_port_that_takes_no_data_is_named_and_holds_nothing_up(cleanup):
    wire, port = os.openpty()
    cleanup.callback(os.close, wire)
    cleanup.callback(os.close, port)
    tty.setraw(port)
    termios.tcflow(port, termios.TCOOFF)
    content = small_head() | {"boards": {"stuck": {"driver": "ssc32"}, "main": {"driver": "maestro"}}}
    for name, servo in content["servos"].items():
        servo["board"] = "stuck" if name == "jaw" else "main"
    calibration = calibration_of(content)
    boards = cleanup.enter_context(EmulatedHead(calibration))

    def port_for(line):
        return SerialPort(os.ttyname(port), 115200) if line.name == "stuck" else boards.port_for(line)

    runner = running(cleanup, calibration, port_for)
    runner.command(["AU12", "AU26"], [1.0, 1.0])
    wait_until(lambda: "takes no data" in runner.head.links[0].health.port_error)
    wait_until(lambda: boards.positions().get("smile") == 680)
    termios.tcflow(port, termios.TCOON)
    os.set_blocking(wire, False)
    received = bytearray()

    def has_arrived():
        with suppress(BlockingIOError):
            received.extend(os.read(wire, 4096))
        return b"#2P960" in received

    wait_until(has_arrived)
    assert received[received.index(b"#") :].startswith(b"#2P620\r")


def test_a_pca9685_that_drops_off_its_bus_comes_back(cleanup):
    calibration = calibration_of(small_head("pca9685"))
    boards = cleanup.enter_context(EmulatedHead(calibration))
    runner, chip = running(cleanup, calibration, boards.port_for), boards.chips["main"]
    wait_until(lambda: len(boards.positions()) == 4)
    chip.is_plugged = False
    wait_until(lambda: "no chip answers at 0x40" in runner.head.links[0].health.port_error)
    chip.reset(0.0)
    runner.command(["AU26"], [1.0])
    chip.is_plugged = True
    wait_until(lambda: boards.positions().get("jaw") == pytest.approx(960, abs=2.5))
    assert not chip.complaints


def test_an_i2c_bus_is_addressed_and_then_written_as_a_file(tmp_path, monkeypatch):
    """Only the ioctl is replaced, since an ordinary file has none."""
    calls, bus = [], tmp_path / "i2c-1"
    monkeypatch.setattr(fcntl, "ioctl", lambda _, *arguments: calls.append(arguments))
    bus.write_bytes(b"...\x79")
    port = I2cPort(str(bus), 0x41)
    assert port.open()
    port.write(transfer(b"\x00\x10") + transfer(b"\xfe", 1))
    assert wait_until(port.read) == b"\x79"
    port.close()
    assert (calls, bus.read_bytes()) == ([(0x0703, 0x41)], b"\x00\x10\xfe\x79")


def test_a_forbidden_port_names_the_cure():
    assert "usermod -aG dialout" in str(opening_error("port", PermissionError(errno.EACCES, "denied"), "dialout"))


def test_a_thread_that_fails_says_so_and_takes_no_more_commands(cleanup):
    calibration, told = calibration_of(small_head()), []
    boards = cleanup.enter_context(EmulatedHead(calibration))
    runner = Runner(Head(calibration, boards.port_for), lambda: told or 1 / 0, lambda: told.append(runner.failure))
    runner.head.activate()
    runner.start()
    assert runner.wait(20) and [type(failure) for failure in told] == [ZeroDivisionError]
    runner.command(["AU26"], [1.0])
    assert not runner.head.has_had_input
