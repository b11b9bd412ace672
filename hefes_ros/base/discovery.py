"""How far DDS discovery reaches. A face that anyone on the network can move is not a safe default."""

import os
from collections.abc import MutableMapping

from hefes_ros.base.files import builtin_file

_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_LOCALHOST_ONLY = "ROS_LOCALHOST_ONLY"  # the only switch that Humble knows
_FAST_DDS_PROFILES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")  # up to Jazzy, and since


def keep_local_by_default(environment: MutableMapping[str, str] = os.environ) -> None:
    if not (environment.get(_RANGE) or environment.get(_LOCALHOST_ONLY)):
        if environment.get("ROS_DISTRO") == "humble":
            environment[_LOCALHOST_ONLY] = "1"
        else:
            environment[_RANGE] = "LOCALHOST"
    # Humble keeps to loopback by its own choice of transports, which a profile must not disturb.
    if environment.get("ROS_DISTRO") == "humble" or any(map(environment.get, _FAST_DDS_PROFILES)):
        return
    if environment.get(_RANGE) == "LOCALHOST":
        _use_profile("fastdds_local.xml", environment)
        environment.setdefault("RMW_FASTRTPS_USE_QOS_FROM_XML", "1")
    elif environment.get(_RANGE) == "SUBNET" and not environment.get("FASTDDS_BUILTIN_TRANSPORTS"):
        _use_profile("fastdds_network.xml", environment)


def _use_profile(name: str, environment: MutableMapping[str, str]) -> None:
    warns_of_old_name = environment.get("ROS_DISTRO", "") >= "kilted"  # distros are named in alphabetical order
    variables = _FAST_DDS_PROFILES[1:] if warns_of_old_name else _FAST_DDS_PROFILES
    environment.update(dict.fromkeys(variables, str(builtin_file(name))))


def describe_reach(environment: MutableMapping[str, str] = os.environ) -> str:
    domain = f"DDS domain {environment.get('ROS_DOMAIN_ID') or 0}"
    reach = "LOCALHOST" if environment.get(_LOCALHOST_ONLY) == "1" else environment.get(_RANGE, "SUBNET")
    peers = f" and {environment['ROS_STATIC_PEERS']}" if environment.get("ROS_STATIC_PEERS") else ""
    if reach == "LOCALHOST":
        switch = f"{_LOCALHOST_ONLY}=0" if environment.get(_LOCALHOST_ONLY) == "1" else f"{_RANGE}=SUBNET"
        return f"{domain}: discovery reaches this machine{peers or ' only'}. To widen it, set {switch}."
    if reach == "OFF":
        return f"{domain}: discovery is off, so the nodes cannot find each other. Set {_RANGE}=LOCALHOST."
    return f"{domain}: discovery reaches the network, whose machines can move the face. {_RANGE}=LOCALHOST stops that."
