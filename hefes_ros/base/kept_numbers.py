"""Numbers that survive SIGKILL. Their file is mapped into memory, so keeping them current costs no system call."""

import hashlib
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from hefes_ros.base.files import write_atomically


def file_name_for(owner: str) -> str:
    name = quote(owner.strip("/").replace("/", "."), safe="")
    return name if len(name) < 200 else hashlib.sha256(owner.encode()).hexdigest()


def kept_numbers(path: Path, count: int) -> NDArray[np.float64]:
    """Zeros, unless the file holds that many already."""
    blank = bytes(8 * count)
    if not path.exists() or path.stat().st_size != len(blank):
        write_atomically(path, blank)
    return np.asarray(np.memmap(path, float, "r+"))
