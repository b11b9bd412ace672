"""The floor: a plain rclpy process that does no work. `python _bare.py NAMESPACE [TYPE ...]`

A message on `bare/TYPE` is answered by an event on `bare/events`, and a service or an action of that name answers at
once. With no type, it publishes a frame on `bare/frames` 100 times a second.
"""

import sys
from contextlib import suppress
from functools import partial
from importlib import import_module

import rclpy
from rclpy.action import ActionServer
from rclpy.action.server import ServerGoalHandle

from hefes_ros import msg
from hefes_ros.facs.channels import STANDARD
from hefes_ros.ros import qos


def act(result: type, handle: ServerGoalHandle) -> object:
    handle.succeed()
    return result()


rclpy.init()
node = rclpy.create_node("bare", namespace=sys.argv[1])
events = node.create_publisher(msg.MotionEvent, "bare/events", qos.COMMANDS)
for path in sys.argv[2:]:
    package, family, name = path.split("/")
    kind = getattr(import_module(f"{package}.{family}"), name)
    if family == "msg":
        node.create_subscription(
            kind, f"bare/{path}", lambda _: events.publish(msg.MotionEvent(source="bare")), qos.COMMANDS
        )
    elif family == "srv":
        node.create_service(kind, f"bare/{path}", lambda _, answer: answer)
    else:
        ActionServer(node, kind, f"bare/{path}", partial(act, kind.Result), result_timeout=10)
if not sys.argv[2:]:
    frames = node.create_publisher(msg.ActionUnits, "bare/frames", qos.STREAM_OUT)
    frame = msg.ActionUnits(names=STANDARD.names, values=[0.5] * len(STANDARD))
    node.create_timer(0.01, lambda: frames.publish(frame))
with suppress(KeyboardInterrupt):
    rclpy.spin(node)
