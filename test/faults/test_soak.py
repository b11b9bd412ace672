"""The short form of `python -m bench.soak`."""

from support.graph import wait_until
from support.robot_face import start_pipeline
from support.simulator import Simulator
from support.soak import Load, holdings


def test_an_hour_of_simulated_load_loses_nothing_and_keeps_nothing(graph, servos):
    pipeline = start_pipeline(graph, servos, "--use-sim-time")
    load, simulator, held = Load(graph), Simulator(graph, 1000, step_s=1.0, pause_s=0.001), []
    for _ in range(2):
        for _ in range(1800):
            load.round()
            simulator.step()
        simulator.run_until(lambda: load.unanswered == load.unfinished == 0, most_s=2000)
        held.append(holdings(pipeline))
    assert load.sent == 3600 and "stopped (exit status" not in pipeline.output
    for node, before in held[0].items():
        assert held[1][node].megabytes < before.megabytes + 3, node
        wait_until(lambda node=node, before=before: holdings(pipeline)[node].files <= before.files + 4, node)
