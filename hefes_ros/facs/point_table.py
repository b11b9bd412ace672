"""MPEG-4's feature points on the default head, and how the channels move them. It needs no head itself."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from hefes_ros.base.files import builtin_file
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.fap_table import fap_table
from hefes_ros.facs.mpeg4 import FEATURE_POINTS
from hefes_ros.facs.response import ROWS, Response

POINT_FILE = builtin_file("mpeg4/feature_points.yaml")
POINT_INDEX = {name: index for index, name in enumerate(FEATURE_POINTS)}


@dataclass(frozen=True, eq=False)
class PointTable:
    rest: Floats  # [84, 3]: millimetres, in the order of FEATURE_POINTS
    response: Response  # its readings are each point's x, y and z in turn


@cache
def point_table() -> PointTable:
    file = read_yaml(POINT_FILE).versioned_fields(1, ("rest", "lids", "channels"))
    channels = file["channels"].entries()
    moves = np.array([_points(channels[name]).ravel() for name in ROWS])
    lids = np.array([_points(lid).ravel() for lid in file["lids"].elements()])
    return PointTable(_points(file["rest"]), Response(moves, lids, fap_table().response.jaw))


def _points(listed: Field) -> Floats:
    """A lone number serves for all three axes."""
    points = np.zeros((len(POINT_INDEX), 3))
    for name, value in listed.entries().items():
        points[POINT_INDEX[name]] = [part.number() for part in value.elements()] if value.is_list else value.number()
    return points
