"""The same nodes as `hefes up robot`. `ros2 launch hefes_ros robot.launch.py --show-args` lists the arguments."""

from hefes_ros.pipeline.launch_description import describe


def generate_launch_description():
    return describe("robot")
