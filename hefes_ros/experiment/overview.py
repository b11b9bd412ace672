"""A protocol in words and as a table, to read before anyone takes part."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hefes_ros.experiment.protocol_file import Protocol
from hefes_ros.experiment.schedule import balance_cycle, schedule, trial_count
from hefes_ros.experiment.table import to_csv


def aligned(rows: Sequence[Sequence[object]]) -> str:
    """A table for the terminal; the first row is its header."""
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def summary(protocol: Protocol) -> str:
    design = protocol.design
    sizes = Counter(participant.group for participant in protocol.participants.values())
    phases = [
        (
            phase.name + (" (practice)" if phase.practice else ""),
            phase.trial_count,
            f"{', '.join(phase.presenters)}" + (f" ({phase.presenter_order})" if phase.presenters[1:] else ""),
            phase.order,
            phase.pace,
            ", ".join(question.name for question in phase.questions) or "-",
        )
        for phase in design.phases
    ]
    return "\n".join(
        [
            f"{protocol.title}: the protocol is valid. Seed {design.seed}.",
            *(
                f"Group {name}: {size} participants, {trial_count(design, name)} trials each."
                for name, size in sizes.items()
            ),
            f"Beside the stimuli, the face shows {' and '.join(design.admit) or 'nothing'}.",
            "",
            aligned([("phase", "trials", "presenters", "order", "pace", "questions"), *phases]),
            *(f"Note: no phase has {each}." for each in protocol.unused),
            *(
                f"Note: {phase.name} is exactly balanced in groups of a multiple of {cycle}, and {name} has {size}."
                for phase in design.phases
                for name, size in sizes.items()
                if phase.is_for(name) and size % (cycle := balance_cycle(phase))
            ),
        ]
    )


def schedule_csv(protocol: Protocol, codes: Iterable[str]) -> Iterator[str]:
    yield "participant,group,trial,phase,practice,presenter,stimulus,intensity,repeat,gap\n"
    for participant in map(protocol.participants.__getitem__, codes):
        who = participant.code, participant.group
        yield to_csv(
            (*who, t.number, t.phase.name, t.phase.practice, t.presenter, t.stimulus.name, t.intensity, t.repeat, t.gap)
            for t in schedule(protocol.design, participant)
        )
