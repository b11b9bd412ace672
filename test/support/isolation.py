"""The one place where tests and benchmarks keep DDS on loopback and in a domain of their own."""

import os

from hefes_ros.base.discovery import keep_local_by_default


def isolate_dds():
    for name in ("ROS_STATIC_PEERS", "ROS_LOCALHOST_ONLY", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)
    keep_local_by_default()  # for its quicker discovery
