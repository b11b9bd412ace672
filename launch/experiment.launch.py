"""The same nodes as `hefes experiment`. With `--show-args`, `ros2 launch` lists the arguments."""

from hefes_ros.pipeline.launch_description import describe


def generate_launch_description():
    return describe("experiment")
