"""The face's nodes on this head, and our own node beside them."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare


def generate_launch_description():
    config = PathJoinSubstitution([FindPackageShare("six_servo_head"), "config"])
    parameters = PathJoinSubstitution([config, "params.yaml"])
    namespace, pipeline = LaunchConfiguration("namespace"), LaunchConfiguration("pipeline")
    face = IncludeLaunchDescription(
        PythonLaunchDescriptionSource([FindPackageShare("hefes_ros"), "/launch/", pipeline, ".launch.py"]),
        launch_arguments={
            "namespace": namespace,
            "calibration": PathJoinSubstitution([config, "head.yaml"]),
            "params_file": parameters,
            "port": LaunchConfiguration("port"),
        }.items(),
    )
    return LaunchDescription(
        [
            DeclareLaunchArgument("pipeline", default_value="sim", choices=["sim", "robot"]),
            DeclareLaunchArgument("port", default_value="", description="the SSC-32's serial port"),
            DeclareLaunchArgument("namespace", default_value="face"),
            face,
            Node(package="six_servo_head", executable="greeter", namespace=namespace, parameters=[parameters]),
        ]
    )
