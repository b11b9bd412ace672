import numpy as np
import pytest
from support.browser import browser, open_page  # noqa: F401

from hefes_ros.facs.channels import STANDARD


@pytest.fixture(scope="session")
def head():
    pytest.importorskip("PIL")
    from hefes_ros.formats.heads import load_head

    return load_head()


@pytest.fixture(scope="session")
def shown():
    """What the exported file shows, a second apart."""
    return {
        "rest": {},
        "smile": {"AU12": 1, "AU6": 0.8},
        "blink": {"AU43": 1, "AU5": 0.6},
        "jaw": {"AU26": 1},
        "gaze": {"eye_yaw": 0.45},
        "turn": {"head_yaw": 0.4, "head_pitch": -0.15, "head_roll": 0.15, "AU26": 0.6},
    }


@pytest.fixture(scope="session")
def exported(head, shown, tmp_path_factory):
    from hefes_ros.formats.models.x3d_export import export_x3d

    path = tmp_path_factory.mktemp("x3d") / "face.x3d"
    poses = np.array([STANDARD.pose(pose) for pose in shown.values()])
    path.write_bytes(export_x3d(head, "facs", np.arange(len(poses), dtype=float), poses))
    return path
