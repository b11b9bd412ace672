"""Asks a line's servos where they are, and moves nothing."""

import time

import numpy as np

from hefes_ros.robot.boards.choice import protocol_for
from hefes_ros.robot.health import Health
from hefes_ros.robot.inspector import Inspector
from hefes_ros.robot.parts import Line
from hefes_ros.robot.port import Port, PortError
from hefes_ros.robot.wire import Waiting, Wire

_OPEN_S = 10.0


def probe(line: Line, port: Port) -> Health:
    protocol = protocol_for(line)
    wire, health = Wire(port, protocol), Health(line, protocol)
    inspector = Inspector(wire, protocol, health)

    def converse() -> Waiting[None]:
        give_up_at = wire.now + _OPEN_S
        while not port.open():
            if wire.now > give_up_at:
                raise PortError(f"{line.board.port} does not open within {_OPEN_S:g} s")
            yield wire.now + 0.01
        health.is_open = True
        inspector.port_opened()
        yield from wire.send(protocol.preamble)
        yield from inspector.survey(list(range(len(line.servos))), np.zeros(len(line.servos)), lambda: False)

    wire.now = time.monotonic()
    try:
        for wake in converse():
            time.sleep(max(0.0, wake - time.monotonic()))
            wire.now = time.monotonic()
    except PortError as error:
        health.port_error = str(error)
    finally:
        port.close()
    return health
