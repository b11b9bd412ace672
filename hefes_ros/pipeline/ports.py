"""A second face on one machine, or another program, may have a page's usual port."""

import socket
from typing import Any

from hefes_ros.pipeline.parameter_file import default_value


def avoid_taken_port(node: str, values: dict[str, Any], host: str, port: str) -> None:
    """`host` and `port` name the node's parameters. A port that the user chose is left for the node to complain of."""
    if port not in values:
        address = values.get(host, default_value(node, host))
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        try:
            if address:
                socket.create_server((address, default_value(node, port)), family=family).close()
        except OSError:
            values[port] = 0
