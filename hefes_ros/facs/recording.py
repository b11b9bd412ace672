"""Channels over time, as every recording's reader gives them and every writer takes them."""

from dataclasses import dataclass

from hefes_ros.facs.channels import Floats


@dataclass(frozen=True)
class Recording:
    names: tuple[str, ...]  # the channels that it has, in their main, sided spelling
    times: Floats  # seconds from 0, rising
    values: Floats  # [times, names]. NaN is a gap: nothing is known there, which is not the same as 0
    notes: tuple[str, ...] = ()  # what the reader clamped, assumed or left out, for the user to see
