"""Hosts and disks that a test makes for itself, out of Linux namespaces. They need no root, and reach no network."""

import subprocess
from pathlib import Path

import pytest


class Namespaces:
    """They last while this holds them. A command runs inside when it begins with `prefix`."""

    def __init__(self, *kinds, setup="true", within=None):
        user = ["--user", "--map-root-user"] if within is None else []
        command = [*(within.prefix if within else ()), "unshare", *user, *kinds, "sh", "-c", f"{setup} && echo && cat"]
        self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        if not self._holder.stdout.readline():
            pytest.skip(f"namespaces cannot be made here: {self._holder.communicate()[1].decode()}")
        self.pid = self._holder.pid
        self.prefix = ["nsenter", "--target", str(self.pid), "--user", "--preserve-credentials", "--wd=.", *kinds]

    def run(self, script):
        subprocess.run([*self.prefix, "sh", "-ec", script], check=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._holder.communicate()


class SmallDisk(Namespaces):
    """Inside, `folder` is a file system of its own. From outside it is seen as `outside`."""

    def __init__(self, folder, kilobytes=2048):
        folder.mkdir()
        super().__init__("--mount", setup=f"mount -t tmpfs -o size={kilobytes}k none '{folder}'")
        self.folder, self.outside = folder, Path(f"/proc/{self.pid}/root{folder}")

    def fill(self):
        with pytest.raises(OSError, match="No space left"), (self.outside / "filler").open("ab") as filler:
            while True:
                filler.write(bytes(4096))

    def free(self):
        (self.outside / "filler").unlink()

    def files(self):
        return {path: path.read_bytes() for path in self.outside.rglob("*") if path.is_file()}


class TwoHosts:
    """`brain` and `robot`, with one cable between them and no shared memory."""

    def __enter__(self):
        kinds, setup = ("--net", "--mount"), "mount -t tmpfs none /dev/shm && ip link set lo up"
        self.brain = Namespaces(*kinds, setup=setup)
        self.robot = Namespaces(*kinds, setup=setup, within=self.brain)
        self.brain.run(f"ip link add cable type veth peer name cable netns {self.robot.pid}")
        for number, host in enumerate((self.brain, self.robot), 1):
            host.run(f"ip address add 192.0.2.{number}/24 dev cable; ip link set cable up")
        for host in (self.brain, self.robot):  # DDS takes the interfaces that are up when it starts
            host.run("until ip link show cable | grep -q 'state UP'; do sleep 0.1; done")
        return self

    def __exit__(self, *_):
        self.robot.__exit__()
        self.brain.__exit__()

    def cut(self):
        self.brain.run("ip link set cable down")

    def mend(self):
        self.brain.run("ip link set cable up")
