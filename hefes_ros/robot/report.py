"""The state of a head, in words: one finding for the safety layer, one per line and one per faulty servo."""

from typing import NamedTuple

from hefes_ros.robot.head import Head
from hefes_ros.robot.health import Level, Status


class Finding(NamedTuple):
    part: str
    status: Status
    hardware: str = ""
    details: tuple[tuple[str, str], ...] = ()


def findings(head: Head) -> list[Finding]:
    found = [Finding("safety", _safety(head), head.calibration.name)]
    for link in head.links:
        line, board = link.line, link.line.board
        hardware = f"{board.driver.name} {board.port or board.topic}".strip()
        details = {
            "servos": len(line.servos),
            "servos driven": link.is_driven.sum(),
            "frames sent": link.frames,
            "restarts": link.health.restarts,
        }
        figures = tuple((key, str(value)) for key, value in details.items())
        found.append(Finding(f"board {line.name}", link.health.status(), hardware, figures))
        faults = link.health.servo_faults()
        for servo, is_backed_off in zip(line.servos, head.goals.is_backed_off[line.span], strict=True):
            if is_backed_off and servo.name not in faults:
                cause = f"backed off after {servo.extreme_time_s:g} s near a limit (its extreme_time)"
                faults[servo.name] = Status(Level.WARN, cause)
        found += [Finding(f"servo {name}", fault, hardware) for name, fault in faults.items()]
    return found


def _safety(head: Head) -> Status:
    if head.estop_reason:
        return Status(Level.ERROR, f"emergency stop ({head.estop_reason}); estop_reset ends it")
    if not head.is_active:
        return Status(Level.OK, "inactive")
    if head.awaits_heartbeat:
        return Status(Level.WARN, "nothing moves until the supervisor's first heartbeat")
    if head.is_following:
        return Status(Level.OK, "following the action units")
    if head.has_had_input:
        return Status(Level.WARN, "action units have stopped, so the face eases to neutral; is animation running?")
    return Status(Level.OK, "waiting at neutral for action units")
