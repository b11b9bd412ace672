"""Puts a glTF file's nodes as one frame of an animation has them, which is how 3D programs most often save a pose."""

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import quoted, suggestion
from hefes_ros.formats.models.gltf_data import GltfData
from hefes_ros.formats.models.reading import Reading


def animation_names(data: GltfData) -> list[str]:
    return [str(each.get("name") or f"animation {n}") for n, each in enumerate(data.json.get("animations", ()))]


def go_to_frame(data: GltfData, reading: Reading, name: str, time_s: float | None) -> None:
    """In place. Without a name there must be one animation; without a time, it is taken at its end."""
    with reading.at("animations"):
        names = animation_names(data)
        if not names:
            raise reading.error("has no animation")
        if not name and len(names) > 1:
            raise reading.error(f"has several animations, so name one with --animation; {suggestion('', names)}")
        chosen = [n for n, own in enumerate(names) if not name or own.casefold() == name.strip().casefold()]
        if not chosen:
            raise reading.error(f"has no animation {quoted(name)}; {suggestion(name, names)}")
        animation, end_s = data.item("animations", chosen[0]), 0.0
        for channel in animation["channels"]:
            target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
            if target["path"] in ("translation", "rotation", "scale"):
                times, values = data.accessor(sampler["input"])[:, 0], data.accessor(sampler["output"])
                end_s = max(end_s, float(times[-1]))
                value = _sample(times, values, sampler.get("interpolation", "LINEAR"), time_s)
                data.item("nodes", target["node"])[target["path"]] = value.tolist()
        if time_s is not None and time_s > end_s + 1e-3:
            raise reading.error(f"its animation ends at {end_s:.3f} s, before {time_s:g} s")


def _sample(times: Array, values: Array, method: str, time_s: float | None) -> Array:
    keys = values[1::3] if method == "CUBICSPLINE" else values
    after = len(times) if time_s is None else int(np.searchsorted(times, time_s + 1e-6))
    if time_s is None or method == "STEP" or after in (0, len(times)):
        return keys[max(after - 1, 0)]
    first, second, span = keys[after - 1], keys[after], times[after] - times[after - 1]
    u = (time_s - times[after - 1]) / span
    if method == "CUBICSPLINE":
        leaving, arriving = span * values[3 * after - 1], span * values[3 * after]
        return first + (second - first) * u * u * (3 - 2 * u) + u * (1 - u) * ((1 - u) * leaving - u * arriving)
    if len(first) == 4:  # quaternions go along the shorter arc
        second = second if first @ second >= 0 else -second
        angle = max(float(np.arccos(min(first @ second, 1.0))), 1e-6)
        return (np.sin((1 - u) * angle) * first + np.sin(u * angle) * second) / np.sin(angle)
    return first + u * (second - first)
