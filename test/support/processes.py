"""A pipeline's processes, any of which may end between one look and the next."""

from contextlib import suppress

import psutil

from support.graph import wait_until


def children(process):
    return psutil.Process(process.popen.pid).children()


def node_processes(process):
    """By the names of the nodes that each runs."""
    found = {}
    for child in children(process):
        with suppress(psutil.NoSuchProcess):
            words = child.cmdline()
            if "--ros-args" in words:
                found[tuple(words[words.index("node") + 1 : words.index("--ros-args")])] = child
    return found


def process_of(node, process):
    return wait_until(
        lambda: next((each for nodes, each in node_processes(process).items() if node in nodes), None), node
    )


def is_running(child):
    with suppress(psutil.NoSuchProcess):
        return child.is_running() and child.status() != psutil.STATUS_ZOMBIE
    return False
