"""The node's emergency stop, heartbeat and lifecycle."""

import signal

from std_msgs.msg import Bool, Empty
from std_srvs.srv import Trigger
from support.graph import wait_until
from support.robot import small_head
from support.servo_bench import NEUTRAL

from hefes_ros.ros import qos


def test_an_estop_outranks_parking_and_survives_a_restart(bench):
    boards = bench.plug_in(small_head(jaw={"speed": 20}))
    with boards.ptys["main"].lock:
        boards.ptys["main"].board.put(0.0, 2, 1000.0)  # parking from there takes over half a minute
    stopped = bench.graph.record(Bool, "estopped", qos.LATCHED)
    node = bench.start()
    bench.wait_for(smile=980)
    wait_until(lambda: stopped)
    assert bench.trigger("estop_reset").message == "there was no stop"
    node.popen.send_signal(signal.SIGTERM)
    bench.wait_for_status("safety", "inactive")
    client = bench.graph.node.create_client(Trigger, "estop")
    wait_until(client.service_is_ready)
    client.call_async(Trigger.Request())
    assert node.popen.wait(20) == 0
    frozen, commands, seen = boards.positions(), len(boards.log()), len(stopped)
    assert frozen["jaw"] > 700

    bench.pose = {"AU12": 1}
    bench.start()
    bench.wait_for_status("board main", "connected")
    assert bench.wait_for_status("safety", "emergency stop").level == b"\x02"
    assert wait_until(lambda: stopped[seen:])[-1].data
    assert len(boards.log()) == commands
    assert bench.trigger("estop_reset").success
    bench.wait_for(smile=680)
    wait_until(lambda: not stopped[-1].data)


def test_a_lost_heartbeat_releases_and_latches(bench):
    boards = bench.plug_in(small_head())
    node = bench.start(heartbeat_timeout=2, estop_action="release")
    bench.wait_for_status("safety", "first heartbeat")
    assert not boards.log()
    heartbeat = bench.graph.publisher(Empty, "heartbeat", 1)
    wait_until(lambda: heartbeat.publish(Empty()) or boards.positions() == NEUTRAL)
    wait_until(lambda: not boards.positions())
    bench.wait_for_status("safety", "heartbeat stopped")
    assert not bench.trigger("estop_reset").success
    node.kill_group()
    bench.start()
    bench.wait_for_status("board main", "connected")
    bench.wait_for_status("safety", "heartbeat stopped")


def test_the_lifecycle(bench):
    boards = bench.plug_in(small_head())
    text = bench.path.read_text()
    bench.path.write_text(text.replace("600", "6000"))
    node = bench.start(autostart=False)
    bench.pose = {"AU26": 1}
    assert not bench.change_state("ACTIVATE")
    assert not bench.change_state("CONFIGURE")
    node.wait_for_output("the limit 6000 is outside")
    bench.path.write_text(text)
    for _ in range(2):
        commands = len(boards.log())
        assert bench.change_state("CONFIGURE")
        bench.wait_for_status("board main", "connected")
        assert len(boards.log()) == commands
        assert bench.change_state("ACTIVATE")
        bench.wait_for(jaw=960)
        assert bench.change_state("DEACTIVATE")
        bench.wait_for(jaw=620)
        assert bench.change_state("CLEANUP")
    assert node.stop() == 0


def test_configuring_while_the_head_still_parks_does_not_hold_an_estop_up(bench):
    boards = bench.plug_in(small_head(jaw={"speed": 150}))
    bench.start()
    bench.pose = {"AU26": 1}
    bench.wait_for(jaw=960)
    assert all(bench.change_state(transition) for transition in ("DEACTIVATE", "CLEANUP", "CONFIGURE"))
    assert bench.trigger("estop").success
    assert boards.positions()["jaw"] > NEUTRAL["jaw"]
