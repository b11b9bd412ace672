"""A pipeline as a description for `ros2 launch`."""

import tempfile
from pathlib import Path
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from hefes_ros.base.discovery import describe_reach, keep_local_by_default
from hefes_ros.pipeline.plan import RestartPolicy, arguments_of, plan_pipeline

_PARKING_PATIENCE_S = "15"


def describe(name: str) -> LaunchDescription:
    scratch = tempfile.TemporaryDirectory(prefix="hefes-")  # removed when the launch ends

    def start(context: LaunchContext) -> list[Any]:
        arguments = {key: context.launch_configurations[key] for key in arguments_of(name)}
        # A relative namespace goes under the one that an including launch file has pushed.
        if not arguments["namespace"].startswith("/"):
            arguments["namespace"] = (
                f"{context.launch_configurations.get('ros_namespace', '')}/{arguments['namespace']}"
            )
        pipeline = plan_pipeline(name, arguments)
        parameters = pipeline.write_parameters(Path(tempfile.mkdtemp(dir=scratch.name)))
        environment = dict(context.environment)
        keep_local_by_default(environment)
        processes = [_process(nodes, pipeline.namespace, parameters, RestartPolicy()) for nodes in pipeline.processes]
        return [LogInfo(msg=describe_reach(environment)), *processes]

    declarations = [
        DeclareLaunchArgument(key, default_value=default.lstrip("/"), description=description)
        for key, (default, description) in arguments_of(name).items()
    ]
    # The group keeps our defaults, such as `namespace`, from the launch files that a robot includes after this one.
    return LaunchDescription([GroupAction([*declarations, OpaqueFunction(function=start)])])


def _process(nodes: list[str], namespace: str, parameters: Path, restarts: RestartPolicy) -> Node:
    def on_exit(event: Any, context: LaunchContext) -> list[Any]:
        if context.is_shutdown:
            return []
        if restarts.allows(event.returncode):
            return [_process(nodes, namespace, parameters, restarts)]
        return [Shutdown(reason=f"{' and '.join(nodes)} stopped")]

    return Node(
        package="hefes_ros",
        executable=nodes[0],
        arguments=nodes[1:],
        namespace=namespace,
        parameters=[str(parameters)],
        output="screen",
        sigterm_timeout=_PARKING_PATIENCE_S,
        on_exit=on_exit,
    )
