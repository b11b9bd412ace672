"""Follows a scene's routes from its clocks to the face, and samples what arrives there."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array, unit
from hefes_ros.formats.x3d.morphs import Morph, find_morphs, keys_of
from hefes_ros.formats.x3d.names import BONES, CORRECTIVE, HINGES, ROOT, joint_name
from hefes_ros.formats.x3d.scene import Node, Scene

MAX_FRAMES = 500_000
MAX_CLOCKS = 1_000
_LONGEST_CHAIN = 8
_SAME_TIME_S = 2e-4


@dataclass(frozen=True)
class Track:
    name: str  # of a shape or a joint
    chain: tuple[Node, ...]  # the scalar interpolators between the clock and it
    end: Morph | Node  # for a joint, its orientation interpolator

    def nodes(self) -> tuple[Node, ...]:
        return (*self.chain, self.end.node if isinstance(self.end, Morph) else self.end)

    def at(self, fractions: Array) -> Array:
        """A shape's weights, or a joint's turns about y, x and z."""
        for node in self.chain:
            keys, values = keys_of(node, 1)
            fractions = np.interp(fractions, keys, values[:, 0])
        if isinstance(self.end, Node):
            return _angles(self.end, fractions)
        return fractions if self.end.curve is None else np.interp(fractions, *self.end.curve)


def sample(scene: Scene, rate: float) -> tuple[Array, dict[str, Array]]:
    """Times, and each track at them. The clocks that run play together; if none runs, the others play in turn."""
    morphs: dict[Node, Morph] = {morph.node: morph for morph in find_morphs(scene) if morph.is_driven}
    sizes = {morph: float((morph.offsets**2).sum()) for morph in morphs.values()}
    if len(sensors := [node for node in scene.nodes if node.kind == "timesensor"]) > MAX_CLOCKS:
        raise sensors[MAX_CLOCKS].element.error(f"passes the limit of {MAX_CLOCKS:,} clocks")
    clocks = {clock: driven for clock in sensors if (driven := _tracks(scene, clock, morphs, sizes))}
    if not clocks:
        raise scene.reading.error(
            "has no motion: no TimeSensor is routed to a displacer, to points or to a facial joint"
        )
    running = [clock for clock in clocks if clock.flag("enabled", True) and clock.flag("loop", False)]
    if running and len(running) < len(clocks):
        scene.reading.note(f"clocks that wait to be started are left out: {_listed(set(clocks) - set(running))}")
    elif not running:
        # One that is over within a frame only resets the face.
        clocks = {clock: tracks for clock, tracks in clocks.items() if _cycle(clock) * rate >= 1} or clocks
        scene.reading.note(f"no clock starts by itself, so each is played once, in turn: {_listed(set(clocks))}")
    acts = [running] if running else [[clock] for clock in clocks]
    times, columns, frames, start = [], list[dict[str, Array]](), 0, 0.0
    for act in acts:
        own = _times({clock: clocks[clock] for clock in act}, rate, MAX_FRAMES - frames)
        columns.append({})
        for clock in act:
            turns = own / _cycle(clock)
            fractions = turns - np.maximum(np.ceil(turns - 1e-9) - 1, 0)  # a cycle ends on 1, not on 0
            for track in clocks[clock]:
                scene.reading.spend_bytes(own.nbytes * (1 + len(track.chain)))
                columns[-1][track.name] = track.at(fractions)
        times.append(start + own)
        frames, start = frames + len(own), start + own[-1] + 1 / rate
    tracks, first = dict[str, Array](), 0
    for own, column in zip(times, columns, strict=True):
        for name, values in column.items():
            if name not in tracks:
                scene.reading.spend_bytes(8 * frames)
                tracks[name] = np.zeros((frames, *values.shape[1:]))
            tracks[name][first : first + len(own)] = values
        first += len(own)
    return np.concatenate(times), tracks


def _tracks(scene: Scene, clock: Node, morphs: dict[Node, Morph], sizes: dict[Morph, float]) -> list[Track]:
    """One for each shape and joint. Of a shape's regions, the one that moves most speaks for all."""
    found: dict[str, tuple[float, Track]] = {}
    waiting: list[tuple[Node, ...]] = [()]
    seen = set()
    while waiting:
        chain = waiting.pop()
        targets = scene.targets.get((chain[-1], "value") if chain else (clock, "fraction"), [])
        scene.reading.spend("records", len(targets))
        for node, field in targets:
            if field not in ("fraction", "weight") or node in seen:
                continue
            seen.add(node)
            if (morph := morphs.get(node)) and sizes[morph] > found.get(morph.name, (0.0,))[0]:
                found[morph.name] = sizes[morph], Track(morph.name, chain, morph)
            elif node.kind == "scalarinterpolator" and len(node.numbers("key")):
                if len(chain) == _LONGEST_CHAIN:
                    raise node.element.error(f"passes the limit of {_LONGEST_CHAIN} interpolators in a row")
                waiting.append((*chain, node))
            elif node.kind == "orientationinterpolator" and len(node.numbers("key")):
                found |= {name: (0.0, Track(name, chain, node)) for name in _turned(scene, node)}
    tracks = [track for name, (_, track) in found.items() if not name.endswith(CORRECTIVE)]
    for track in tracks:
        scene.reading.spend("shapes", 1)
        scene.reading.spend_bytes(sum(2 * node.numbers("key").nbytes for node in track.nodes()))
    return tracks


def _turned(scene: Scene, interpolator: Node) -> list[str]:
    targets = scene.targets.get((interpolator, "value"), [])
    scene.reading.spend("records", len(targets))
    names = [joint_name(node.text("name") or node.text("def")) for node, field in targets if field == "rotation"]
    facial = [name for name in names if name in HINGES or (name in BONES and name != ROOT)]
    if len(facial) < len(names):
        scene.reading.note("the turns of joints below the skull, and of other nodes, are left out")
    return facial


def _cycle(clock: Node) -> float:
    if (seconds := float(clock.vector("cycleinterval", 1.0)[0])) < 1e-3:
        raise clock.element.error("cycleInterval must be a millisecond or more")
    return seconds


def _times(clocks: dict[Node, list[Track]], rate: float, most: int) -> Array:
    """Every key of the first cycles, and steady frames between them."""
    longest = max(clocks, key=_cycle)
    duration = _cycle(longest)
    too_many = longest.element.error(f"passes the limit of {MAX_FRAMES:,} frames; lower --fps, or shorten it")
    if duration * rate > most:
        raise too_many
    keys = [track.nodes()[0].numbers("key").clip(0, 1) * _cycle(c) for c, tracks in clocks.items() for track in tracks]
    times = np.unique(np.concatenate([np.arange(0, duration, 1 / rate), [duration], *keys]).round(6))
    times = times[np.append(True, np.diff(times) > _SAME_TIME_S)]
    if len(times) > most:
        raise too_many
    return np.minimum(times, duration)


def _angles(interpolator: Node, fractions: Array) -> Array:
    keys, values = keys_of(interpolator, 4)
    turns = Rotation.from_rotvec(unit(values[:, :3]) * values[:, 3:])
    places = np.interp(fractions, keys, np.arange(len(keys)))
    before = places.astype(int)
    steps = (turns[before].inv() * turns[np.minimum(before + 1, len(keys) - 1)]).as_rotvec()
    m = (turns[before] * Rotation.from_rotvec(steps * (places - before)[:, None])).as_matrix()
    yaw, roll = np.arctan2(m[:, 0, 2], m[:, 2, 2]), np.arctan2(m[:, 1, 0], m[:, 1, 1])
    return np.column_stack([yaw, np.arcsin(-m[:, 1, 2].clip(-1, 1)), roll])


def _listed(clocks: set[Node]) -> str:
    names = [repr(clock.text("def")[:60]) for clock in sorted(clocks, key=lambda clock: clock.element.line)]
    return ", ".join(names[:8]) + ", ..." * (len(names) > 8)
