from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Int32
from support.graph import PATIENCE_S, wait_until

from hefes_ros.ros import qos
from hefes_ros.ros.commands import take_in_batches


def test_a_queue_is_taken_in_order_in_few_turns_and_ends_caught_up(graph):
    node = Node("taker", namespace=graph.namespace, context=graph.context)
    executor, taken, batches = SingleThreadedExecutor(context=graph.context), [], []
    executor.add_node(node)
    take_in_batches(node, Int32, "numbers", lambda message: taken.append(message.data), batches.append)
    numbers = graph.publisher(Int32, "numbers", qos.COMMANDS)

    def send_and_take(values):
        expected = [*taken, *values]
        for value in values:
            numbers.publish(Int32(data=value))
        assert numbers.wait_for_all_acked(Duration(seconds=PATIENCE_S))
        wait_until(lambda: executor.spin_once(timeout_sec=0.1) or taken == expected, "every number")

    try:
        send_and_take(range(500))
        assert len(batches) <= 250
        assert not any(batches[:-1])
        batches.clear()
        send_and_take([500])
        assert batches == [True]
    finally:
        executor.shutdown()
        node.destroy_node()
