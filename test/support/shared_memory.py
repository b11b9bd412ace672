"""Fast DDS's files in /dev/shm. A process holds a lock beside each of its own, in a file that ends in `_el`."""

import fcntl
import time
from contextlib import suppress
from pathlib import Path

_STARTED_AT = time.time()
_YOUNG_S = 1.0  # a lock's file is made before it is locked


def remove_dead_segments():
    """Each killed process leaves megabytes. Those from before this run are not ours to remove."""
    for lock in Path("/dev/shm").glob(f"fast*s_{'[0-9a-f]' * 16}_el"):
        with suppress(OSError), lock.open() as file:
            if _STARTED_AT < lock.stat().st_mtime < time.time() - _YOUNG_S:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                lock.with_name(lock.name.removesuffix("_el")).unlink(missing_ok=True)
                lock.unlink()


def listens_on_shared_memory(pid):
    locks = [path.resolve().name for path in Path(f"/proc/{pid}/fd").iterdir() if path.resolve().name.endswith("_el")]
    assert locks, "the process has not joined DDS"
    return any("_port" in name for name in locks)
