"""Keeps servos that pull against each other from tearing the skin between them."""

from collections.abc import Sequence

from hefes_ros.facs.channels import Floats
from hefes_ros.robot.parts import Opposition, Servo


class Oppositions:
    def __init__(self, pairs: Sequence[Opposition], servos: Sequence[Servo]) -> None:
        index = {servo.name: position for position, servo in enumerate(servos)}
        self._servos = servos
        self._pairs = [(index[pair.first], index[pair.second], pair.limit) for pair in pairs]

    def share(self, targets: Floats) -> None:
        """Scales both targets of a pair back by one factor, if they ask for too much together."""
        servos = self._servos
        for first, second, limit in self._pairs:
            total = servos[first].effort(targets.item(first)) + servos[second].effort(targets.item(second))
            if total > limit:
                self._scale(targets, first, limit / total)
                self._scale(targets, second, limit / total)

    def give_way(self, goals: Floats, state: Floats) -> Floats:
        """The goals, each held back until its opponent has let go. That one may be slower, or on a stalled board.

        `state` is that of motion.Motion.
        """
        allowed = goals
        for first, second, limit in self._pairs:
            for mover, opponent in ((first, second), (second, first)):
                wanted = self._servos[mover].effort(allowed.item(mover))
                if wanted <= limit - 1.0:
                    continue
                other = self._servos[opponent]
                position, velocity, confirmed = state[:, opponent].tolist()
                stop = position + velocity * abs(velocity) / (2 * other.acceleration)
                room = max(0.0, limit - max(other.effort(position), other.effort(stop), other.effort(confirmed)))
                if wanted > room + 1e-9:
                    allowed = goals.copy() if allowed is goals else allowed
                    self._scale(allowed, mover, room / wanted)
        return allowed

    def _scale(self, targets: Floats, index: int, factor: float) -> None:
        neutral = self._servos[index].neutral
        targets[index] = neutral + (targets.item(index) - neutral) * factor
