"""The trials of one participant, in order.

Chance comes from SHA-256 of the seed, the code and the place in the protocol. So it depends on no other participant,
and on no library's random generator. Stored studies rely on this calculation: never change it.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from hefes_ros.experiment.protocol import Design, Participant, Phase, Question, Stimulus

T = TypeVar("T")


@dataclass(frozen=True)
class Trial:
    participant: Participant
    number: int  # from 1
    phase: Phase
    presenter: str
    stimulus: Stimulus
    intensity: float
    repeat: int  # from 1
    gap: float
    key: str  # the root of its further draws

    def options(self, question: Question) -> list[tuple[str, str]]:
        """In the order shown."""
        return _shuffled(question.options, f"{self.key}/{question.name}") if question.shuffle else [*question.options]


def draw(key: str) -> float:
    """Evenly spread over 0..1."""
    return int(hashlib.sha256(key.encode()).hexdigest()[:13], 16) / 16**13


def balanced_rows(size: int) -> int:
    return size if size % 2 == 0 or size == 1 else 2 * size


def balanced_row(size: int, row: int) -> list[int]:
    """A row of Williams's Latin square, in which each entry follows each other equally often."""
    row %= balanced_rows(size)
    order = [((step + 1) // 2 * (1 if step % 2 else -1) + row) % size for step in range(size)]
    return order if row < size else order[::-1]


def balance_cycle(phase: Phase) -> int:
    """A group is exactly balanced in this phase when its size is a multiple of this."""
    items = len(phase.stimuli) * len(phase.intensities)
    items *= len(phase.presenters) if phase.presenter_order == "mixed" else 1
    return _presenter_rows(phase) * (balanced_rows(items) if phase.order == "counterbalanced" else 1)


def trial_count(design: Design, group: str) -> int:
    return sum(phase.trial_count for phase in design.phases if phase.is_for(group))


def schedule(design: Design, participant: Participant) -> list[Trial]:
    trials: list[Trial] = []
    for phase in design.phases:
        if not phase.is_for(participant.group):
            continue
        root = f"{design.seed}/{participant.code}/{phase.name}"
        if phase.presenter_order == "mixed":
            blocks = [phase.presenters]
        else:
            ordered = _ordered(phase.presenters, phase.presenter_order, f"{root}/presenters", participant.place)
            blocks = [(presenter,) for presenter in ordered]
        # Every order of the presenters meets every order of the stimuli.
        first_row = participant.place // _presenter_rows(phase)
        for turn, (presenters, repeat) in enumerate(product(blocks, range(1, phase.repeats + 1))):
            items = list(product(presenters, phase.stimuli, phase.intensities))
            for item in _ordered(items, phase.order, f"{root}/{turn}", first_row + turn):
                key = f"{root}/trial/{len(trials) + 1}"
                least, most = phase.timing.gap
                gap = round(least + (most - least) * draw(f"{key}/gap"), 3)
                trials.append(Trial(participant, len(trials) + 1, phase, *item, repeat, gap, key))
    return trials


def _presenter_rows(phase: Phase) -> int:
    return balanced_rows(len(phase.presenters)) if phase.presenter_order == "counterbalanced" else 1


def _ordered(items: Sequence[T], order: str, key: str, row: int) -> list[T]:
    if order == "counterbalanced":
        return [items[index] for index in balanced_row(len(items), row)]
    return _shuffled(items, key) if order == "shuffled" else list(items)


def _shuffled(items: Sequence[T], key: str) -> list[T]:
    return [items[index] for index in sorted(range(len(items)), key=lambda index: draw(f"{key}/{index}"))]
