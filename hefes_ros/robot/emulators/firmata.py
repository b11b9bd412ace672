"""An AVR Arduino with StandardFirmata, as far as servos go."""

from hefes_ros.robot.emulators.device import SerialBoard
from hefes_ros.robot.parts import Line

_OUTPUT, _SERVO = 1, 4
_SIZES = {0xF4: 3, 0xF5: 3, 0x90: 3, 0xE0: 3, 0xC0: 2, 0xD0: 2}
_ATTACH_GRACE_S = 0.003


class EmulatedFirmata(SerialBoard):
    """A pin starts at 1500 us when it is attached. That is logged unless a width follows within 3 ms."""

    def __init__(self, pins: int = 70) -> None:
        super().__init__()
        self._pins = pins
        self._limits: dict[int, tuple[int, int]] = {}  # of the attached pins
        self._written: dict[int, int] = {}
        self._fresh: dict[int, float] = {}

    def reset(self, time: float) -> None:
        super().reset(time)
        self._limits, self._written, self._fresh = {}, {}, {}

    def message_size(self, received: bytearray) -> int:
        if received[0] == 0xF0:
            return received.find(0xF7) + 1
        size = _SIZES.get(received[0] if received[0] >= 0xF0 else received[0] & 0xF0, 1)
        cut = next((place for place, byte in enumerate(received[1:size], 1) if byte & 0x80), 0)
        return cut or (size if len(received) >= size else 0)

    def obey(self, message: bytes, time: float) -> bytes:
        for pin, attached_at in list(self._fresh.items()):
            if time - attached_at > _ATTACH_GRACE_S:
                self.put(self._fresh.pop(pin), pin, 1500.0)
        match list(message):
            case [0xF0, 0x70, pin, min_low, min_high, max_low, max_high, 0xF7]:
                self._attach(pin, min_low + 128 * min_high, max_low + 128 * max_high, time)
            case [0xF4, pin, 4] if pin not in self._limits:
                self._attach(pin, 544, 2400, time)
            case [0xF4, pin, mode]:
                if mode != _SERVO and pin in self._limits:
                    del self._limits[pin]
                    self._fresh.pop(pin, None)
                    self.put(time, pin, None)
            case [0xF0, 0x6F, pin, *digits, 0xF7]:
                self._write(pin, sum(digit * 128**place for place, digit in enumerate(digits[:3])), time)
            case [first, low, high] if first & 0xF0 == 0xE0:
                self._write(first & 0x0F, low + 128 * high, time)
            case [0xF0, 0x6D, pin, 0xF7]:
                return bytes((0xF0, 0x6E, pin, *self._state(pin), 0xF7))
            case [0xF9]:
                return b"\xf9\x02\x05"
            case [0xFF]:
                self.reset(time)
            case _:
                self.complaints.append(f"not a servo command: {message[:12].hex(' ')}")
        return b""

    def _attach(self, pin: int, lowest: int, highest: int, time: float) -> None:
        def through_signed_byte(default: int, limit: int) -> int:
            return default - 4 * ((int((default - limit) / 4) + 128) % 256 - 128)

        if pin < self._pins:
            self._limits[pin] = through_signed_byte(544, lowest), through_signed_byte(2400, highest)
            self._written[pin] = 0
            if pin not in self.outputs:
                self._fresh[pin] = time

    def _write(self, pin: int, value: int, time: float) -> None:
        if pin in self._limits:
            lowest, highest = self._limits[pin]
            width = lowest + (highest - lowest) * min(value, 180) // 180 if value < 544 else value
            self._written[pin] = value
            self._fresh.pop(pin, None)
            self.put(time, pin, float(min(max(width, lowest), highest)))

    def _state(self, pin: int) -> list[int]:
        if pin not in self._limits:
            return [_OUTPUT, 0] if pin < self._pins else []
        high, low = divmod(self._written[pin], 128)
        return [_SERVO, low, high % 128] if high else [_SERVO, low]


def emulate(line: Line) -> EmulatedFirmata:
    return EmulatedFirmata()
