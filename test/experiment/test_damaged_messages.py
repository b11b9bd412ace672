"""Whatever its pages send, a session carries on, and what it has saved can be reported."""

from contextlib import suppress
from random import Random

import pytest
from fuzz.mutator import SCALE, mutate_message
from support.experiment import PAGE_EPOCH, Simulation, protocol_file
from support.graph import hefes

from hefes_ros.base.errors import HefesError
from hefes_ros.experiment.page import SILENCE_S

json_object = pytest.importorskip("hefes_ros.studio.web").json_object
_PHASE = "stimuli: [happiness, anger], presenters: [robot, avatar], repeats: 200, ask: [which, strength, copy]"


def _messages(simulation, role):
    """Each fits the present state, so that it gets past the first checks."""
    view, now = simulation.views[role], simulation.now
    cue, at = (view["question"] or {}).get("cue") or view.get("prompt"), 1000 * (now - PAGE_EPOCH[role])
    yield from ({"type": kind, "at": at, "cue": cue, "place": 1} for kind in ("shown", "answer", "mark", "no_answer"))
    yield {"type": "drawn", "at": at, "serial": len(simulation.avatar_poses)}
    yield {"type": "pad", "valence": 0.5, "arousal": 0.5}
    if simulation.session.trial and not simulation.session.attempt:
        yield {"type": "choose", "code": "S01"}
        yield {"type": "pong", "at": at, "sent": now}
        yield {"type": "status", "visible": True, "head": ""}


@pytest.mark.timeout(300 * SCALE)
def test_damaged_messages_are_taken_or_refused(tmp_path):
    with Simulation(protocol_file(tmp_path, _PHASE), tmp_path / "results", step_s=0.05) as simulation:
        simulation.choose("S01")
        for number in range(1500 * SCALE):
            random = Random(number)
            role = random.choice(list(PAGE_EPOCH))
            with suppress(HefesError):
                message = json_object(mutate_message(random.choice(list(_messages(simulation, role))), random))
                simulation.desk.hear(role, message, simulation.now)
            if number % 20 == 0 and simulation.session.trial:
                for each in PAGE_EPOCH:
                    simulation.say(each, "status", visible=True, head="")
                simulation.say("operator", "go", trial=simulation.session.trial.number)
            simulation.run(0.05)
        valid = [row for row in simulation.rows if row["status"] == "valid"]
    assert valid and all(-2 * SILENCE_S < float(row["reaction_time"] or 0) < 600 for row in valid)
    assert (report := hefes("report", tmp_path / "results", "--plots", "none")).returncode == 0, report.stderr
