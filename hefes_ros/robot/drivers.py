"""The one list of the kinds of board. docs/adding-a-board.md says how to add to it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    """What a servo's positions are counted in, with the limits that a servo gets unless it has its own."""

    name: str
    speed: float
    acceleration: float
    dead_band: float


MICROSECONDS = Unit("us", 3000.0, 60000.0, 3.0)
COUNTS = Unit("counts", 3000.0, 60000.0, 2.0)  # 4096 to a turn
COARSE_COUNTS = Unit("SCS counts", 900.0, 18000.0, 1.0)  # 1024 to the servo's travel
RADIANS = Unit("rad", 3.0, 60.0, 0.002)
_WIRED = ("port", "baud")


@dataclass(frozen=True)
class Driver:
    name: str
    protocol: str  # its module in boards/ and the class there. The emulator's module has the same name
    unit: Unit
    positions: tuple[float, float]
    outputs: tuple[int, int]
    baud: int = 0
    options: tuple[str, ...] = _WIRED

    @property
    def is_ros(self) -> bool:
        return self.unit is RADIANS

    @property
    def is_i2c(self) -> bool:
        return "address" in self.options


_TWO_TURNS = (-6.2832, 6.2832)
DRIVERS = {
    driver.name: driver
    for driver in (
        Driver("ssc32", "ssc32.Ssc32", MICROSECONDS, (500, 2500), (0, 31), 115200),
        Driver("maestro", "maestro.Maestro", MICROSECONDS, (500, 2500), (0, 23), 115200, (*_WIRED, "device", "crc")),
        # An AVR Arduino reads a value under 544 as degrees, and goes to its far end. Pins 0 and 1 are its serial line.
        Driver("firmata", "firmata.Firmata", MICROSECONDS, (544, 2500), (2, 127), 57600),
        Driver("pca9685", "pca9685.Pca9685", MICROSECONDS, (500, 2500), (0, 15), 100000, (*_WIRED, "address", "clock")),
        Driver("dynamixel", "dynamixel.Dynamixel", COUNTS, (0, 4095), (0, 252), 57600),
        Driver("feetech_sts", "feetech.Feetech", COUNTS, (0, 4095), (0, 253), 1000000),
        Driver("feetech_scs", "feetech.Feetech", COARSE_COUNTS, (0, 1023), (0, 253), 1000000),
        Driver("joint_states", "joints.Joints", RADIANS, _TWO_TURNS, (0, 255), options=()),
        Driver("forward_position", "joints.Joints", RADIANS, _TWO_TURNS, (0, 255), options=("topic", "feedback")),
        Driver("joint_trajectory", "joints.Joints", RADIANS, _TWO_TURNS, (0, 255), options=("topic", "feedback")),
    )
}
