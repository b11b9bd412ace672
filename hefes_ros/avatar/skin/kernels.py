"""The loops that run at every substep, compiled by Numba. They share a file because its cache watches only one.

A bone's motion is a 3x4 matrix that takes a point at rest to its offset. Arrays of a vector for each vertex are in
Fortran's order, so that each axis lies in one run.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from hefes_ros.avatar.geometry import Array

_compiled = njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
_BEVEL = 1.5  # how fast a row of teeth gives way past its biting edge, so that a lip slides over it
_CONTACT_PASSES = 3
STILL_MM_PER_S = 0.2
_TONGUE_BEVEL, _TONGUE_EDGE_MM, _TONGUE_IN_MM, _TONGUE_FLAT_SHARE = 2.0, 5.0, 8.0, 0.75
Paths = tuple[Array, Array]  # at the start and after each substep: the jaw's motion, and how far the tongue is out


class Springs(NamedTuple):
    ends: Array  # (springs, 2)
    spans: Array  # (springs, 3), at rest
    stiffness: Array
    fibre_stiffness: Array
    taut_length: Array  # where the fibres begin to bear
    toe_length: Array  # the further stretch over which they take up the load


class Masses(NamedTuple):
    rest: Array
    inverse_mass: Array
    hold: Array  # the stiffness of its tie to the bone, per mass
    damping: Array  # per mass
    jaw_share: Array
    bone_normal: Array
    bone_stiffness: Array  # per mass; 0 where no bone lies under the skin
    depth: float  # how far the skin sinks before it meets the bone


class Contacts(NamedTuple):
    pairs: Array  # (pairs, 2): a vertex of the upper lip, and one that must stay below it
    pair_play: Array  # how much nearer than at rest they may come
    rims: Array  # the vertices along the upper and then the lower margin of each opening, by rising x
    rim_starts: Array  # where each margin begins in `rims`, and where the last one ends
    rim_overlaps: Array  # how far the margins of each opening may pass each other
    lid_vertices: Array
    eyeballs: Array  # (lid vertices, 4): the centre of its eye, and the least distance from there
    lip_vertices: Array
    lip_clearance: Array  # (lip vertices, 2): the least distance from the upper and from the lower teeth
    arches: Array  # (2, bearings, 2): each row's radius and biting edge, by the sine of the bearing from straight ahead
    arch_axis: Array  # x and z of the upright line that those radii start from
    tongue_vertices: Array
    tongue_sides: Array  # (tongue vertices, 2): the axis along which each keeps off it, and the sign of its side
    tongue_clearance: Array  # how far from it
    tongue_sections: Array  # from back to tip: z, middle y, half thickness and width; z's and y's gain as it comes out
    tongue_bed: Array  # its middle's x, and the lowest y to which it presses the lower lip


class State(NamedTuple):
    offsets: Array
    before: (
        Array  # the offsets a substep ago. Velocities come from where the contacts left each point, so none bounces.
    )
    travel: Array  # of the last substep
    jaw_rate: Array  # of the last substep
    forces: Array  # room to add them up; 0 between substeps
    support: Array  # room for the bone's push


@_compiled
def advance(
    state: State,
    springs: Springs,
    masses: Masses,
    contacts: Contacts,
    travel: Array,
    jaw_path: Array,
    tongue_path: Array,
    substep_s: float,
    last_substep_s: float,
) -> bool:
    """Leapfrog steps from each of `jaw_path` to the next. Returns whether the skin was still in the last of them."""
    last_travel, new_travel = state.travel.T.ravel(), travel.T.ravel()
    for index in range(len(jaw_path) - 1):
        rate = (jaw_path[index + 1] - jaw_path[index]) / substep_s
        # A kick spans half of the last substep and half of this one, so it takes the mean of what drove each.
        newness = substep_s / (last_substep_s + substep_s)
        mean_rate = state.jaw_rate + newness * (rate - state.jaw_rate)
        if index == 0:
            for at in range(len(new_travel)):
                last_travel[at] += newness * (new_travel[at] - last_travel[at])
        _pull_springs(springs, state.offsets, state.forces)
        _meet_bone(state, masses, jaw_path[index])
        for axis in range(3):
            pull = (travel if index else state.travel)[:, axis]
            _move(state, masses, axis, pull, jaw_path[index, axis], mean_rate[axis], last_substep_s, substep_s)
        _keep_apart(contacts, masses.inverse_mass, state.offsets)
        _keep_rims_apart(contacts, masses, state.offsets)
        _keep_off_eyeballs(contacts, masses.rest, state.offsets)
        _keep_off_tongue(contacts, masses.rest, state.offsets, jaw_path[index + 1], tongue_path[index + 1])
        _keep_off_teeth(contacts, masses.rest, state.offsets, jaw_path[index + 1])
        for row in range(3):
            for column in range(4):
                state.jaw_rate[row, column] = rate[row, column]
        last_substep_s = substep_s
    now, then, moving = state.offsets.T.ravel(), state.before.T.ravel(), 0
    for at in range(len(now)):
        last_travel[at] = new_travel[at]
        moving += abs(now[at] - then[at]) >= STILL_MM_PER_S * substep_s
    return moving == 0


@_compiled
def _pull_springs(springs: Springs, offsets: Array, forces: Array) -> None:
    ends, spans, stiffness, fibre_stiffness, taut_length, toe_length = springs
    for spring in range(len(ends)):
        a, b = ends[spring, 0], ends[spring, 1]
        dx, dy, dz = offsets[b, 0] - offsets[a, 0], offsets[b, 1] - offsets[a, 1], offsets[b, 2] - offsets[a, 2]
        fx, fy, fz = stiffness[spring] * dx, stiffness[spring] * dy, stiffness[spring] * dz
        x, y, z = spans[spring, 0] + dx, spans[spring, 1] + dy, spans[spring, 2] + dz
        squared = x * x + y * y + z * z
        if squared > taut_length[spring] ** 2:
            length = math.sqrt(squared)
            stretch = length - taut_length[spring]
            tension = fibre_stiffness[spring] * stretch * stretch / ((stretch + toe_length[spring]) * length)
            fx, fy, fz = fx + tension * x, fy + tension * y, fz + tension * z
        forces[a, 0] += fx
        forces[a, 1] += fy
        forces[a, 2] += fz
        forces[b, 0] -= fx
        forces[b, 1] -= fy
        forces[b, 2] -= fz


@_compiled
def _meet_bone(state: State, masses: Masses, jaw: Array) -> None:
    offsets, support, rest, normals = state.offsets, state.support, masses.rest, masses.bone_normal
    along_x, along_y, along_z = _row(jaw[0]), _row(jaw[1]), _row(jaw[2])
    for at in range(len(rest)):
        x, y, z, share = rest[at, 0], rest[at, 1], rest[at, 2], masses.jaw_share[at]
        sunk = (share * _moved(along_x, x, y, z) - offsets[at, 0]) * normals[at, 0] - masses.depth
        sunk += (share * _moved(along_y, x, y, z) - offsets[at, 1]) * normals[at, 1]
        sunk += (share * _moved(along_z, x, y, z) - offsets[at, 2]) * normals[at, 2]
        support[at] = masses.bone_stiffness[at] * max(sunk, 0.0)


@_compiled
def _move(
    state: State, masses: Masses, axis: int, pull: Array, jaw: Array, jaw_rate: Array, last_s: float, substep_s: float
) -> None:
    """Along one axis. With so few arrays in a loop, the compiler takes several vertices at a time."""
    offsets, before, forces = state.offsets[:, axis], state.before[:, axis], state.forces[:, axis]
    rest, inverse_mass, hold, damping, jaw_share, normals, _, _ = masses
    bone, bone_rate, kick_s = _row(jaw), _row(jaw_rate), (last_s + substep_s) / 2
    for at in range(len(rest)):
        x, y, z, share, offset = rest[at, 0], rest[at, 1], rest[at, 2], jaw_share[at], offsets[at]
        acceleration = forces[at] * inverse_mass[at] + hold[at] * (pull[at] + share * _moved(bone, x, y, z) - offset)
        acceleration += state.support[at] * normals[at, axis] + damping[at] * share * _moved(bone_rate, x, y, z)
        drag, velocity = damping[at] * kick_s / 2, (offset - before[at]) / last_s
        offsets[at] = offset + substep_s * (velocity * (1 - drag) + kick_s * acceleration) / (1 + drag)
        before[at], forces[at] = offset, 0.0


@_compiled
def _row(values: Array) -> tuple[float, float, float, float]:
    return values[0], values[1], values[2], values[3]


@_compiled
def _moved(row: tuple[float, float, float, float], x: float, y: float, z: float) -> float:
    return row[0] * x + row[1] * y + row[2] * z + row[3]


@_compiled
def _keep_apart(contacts: Contacts, inverse_mass: Array, offsets: Array) -> None:
    pairs, play = contacts.pairs, contacts.pair_play
    for _ in range(_CONTACT_PASSES):
        deepest = 0.0
        for pair in range(len(pairs)):
            upper, lower = pairs[pair, 0], pairs[pair, 1]
            overlap = offsets[lower, 1] - offsets[upper, 1] - play[pair]
            if overlap > 0:
                rise = overlap * inverse_mass[upper] / (inverse_mass[upper] + inverse_mass[lower])
                offsets[upper, 1] += rise
                offsets[lower, 1] -= overlap - rise
                deepest = max(deepest, overlap)
        if deepest == 0:
            break


@_compiled
def _keep_rims_apart(contacts: Contacts, masses: Masses, offsets: Array) -> None:
    """Each vertex of a margin against the opposite margin where it is now, since lips also slide along each other."""
    rims, starts, rest, lightness = contacts.rims, contacts.rim_starts, masses.rest, masses.inverse_mass
    for margin in range(len(starts) - 1):
        up, other = 1 - 2 * (margin % 2), margin ^ 1
        segment = starts[other]
        for place in range(starts[margin] + 1, starts[margin + 1] - 1):
            at = rims[place]
            x = rest[at, 0] + offsets[at, 0]
            while segment < starts[other + 1] - 2 and rest[rims[segment + 1], 0] + offsets[rims[segment + 1], 0] < x:
                segment += 1
            a, b = rims[segment], rims[segment + 1]
            ax, ay = rest[a, 0] + offsets[a, 0], rest[a, 1] + offsets[a, 1]
            run, rise = rest[b, 0] + offsets[b, 0] - ax, rest[b, 1] + offsets[b, 1] - ay
            if at in (a, b) or run <= abs(rise) / 2:  # in a corner, above and below mean nothing
                continue
            share = min(max((x - ax) / run, 0.0), 1.0)
            overlap = up * (ay + share * rise - rest[at, 1] - offsets[at, 1]) - contacts.rim_overlaps[margin // 2]
            if overlap > 0:
                push = up * overlap / (lightness[at] + (1 - share) ** 2 * lightness[a] + share**2 * lightness[b])
                offsets[at, 1] += push * lightness[at]
                offsets[a, 1] -= push * lightness[a] * (1 - share)
                offsets[b, 1] -= push * lightness[b] * share


@_compiled
def _keep_off_eyeballs(contacts: Contacts, rest: Array, offsets: Array) -> None:
    """Forwards, so that a lid keeps its height and can never be caught behind the eye."""
    vertices, eyeballs = contacts.lid_vertices, contacts.eyeballs
    for row in range(len(vertices)):
        at = vertices[row]
        x, y = rest[at, 0] + offsets[at, 0] - eyeballs[row, 0], rest[at, 1] + offsets[at, 1] - eyeballs[row, 1]
        ahead = eyeballs[row, 3] ** 2 - x * x - y * y
        if ahead > 0:
            offsets[at, 2] = max(offsets[at, 2], eyeballs[row, 2] + math.sqrt(ahead) - rest[at, 2])


@_compiled
def _keep_off_tongue(contacts: Contacts, rest: Array, offsets: Array, jaw: Array, out: float) -> None:
    """The upper lip above it, the lower below and the corners beside. `out` is how far its tip has come forward."""
    vertices, sections = contacts.tongue_vertices, contacts.tongue_sections
    if out < 0.01 or not len(vertices):
        return
    ahead = sections[:, 0] + out * sections[:, 4]
    for row in range(len(vertices)):
        at, way, sign = vertices[row], contacts.tongue_sides[row, 0], contacts.tongue_sides[row, 1]
        x, y, z = _on_jaw(jaw, rest[at, 0] + offsets[at, 0], rest[at, 1] + offsets[at, 1], rest[at, 2] + offsets[at, 2])
        back = 0
        while back < len(ahead) - 2 and ahead[back + 1] < z:
            back += 1
        share = min(max((z - ahead[back]) / (ahead[back + 1] - ahead[back]), 0.0), 1.0)
        a, b = sections[back], sections[back + 1]
        middle = a[1] + out * a[5] + share * (b[1] - a[1] + out * (b[5] - a[5]))
        thickness, width = a[2] + share * (b[2] - a[2]), a[3] + share * (b[3] - a[3])
        if sign < 0:  # a thick tongue flattens on the lower teeth
            thickness = min(thickness, middle - contacts.tongue_bed[1])
        # It gives way gradually past its sides and its tip, and as it goes in, so that a lip slides over it.
        overlap = contacts.tongue_clearance[row]
        overlap -= _TONGUE_BEVEL * (max(z - ahead[-1], 0.0) + max(_TONGUE_IN_MM - out, 0.0))
        if way == 0:
            overlap += width - sign * (x - contacts.tongue_bed[0])
        else:
            aside = max(abs(x - contacts.tongue_bed[0]) - _TONGUE_FLAT_SHARE * width, 0.0)
            overlap += thickness - aside**2 / _TONGUE_EDGE_MM - sign * (y - middle)
        if overlap > 0:
            for axis in range(3):
                offsets[at, axis] += sign * overlap * (jaw[axis, way] + (axis == way))


@_compiled
def _on_jaw(jaw: Array, x: float, y: float, z: float) -> tuple[float, float, float]:
    """Where a point is in the jaw's own frame."""
    x, y, z = x - jaw[0, 3], y - jaw[1, 3], z - jaw[2, 3]
    return (
        x + jaw[0, 0] * x + jaw[1, 0] * y + jaw[2, 0] * z,
        y + jaw[0, 1] * x + jaw[1, 1] * y + jaw[2, 1] * z,
        z + jaw[0, 2] * x + jaw[1, 2] * y + jaw[2, 2] * z,
    )


@_compiled
def _keep_off_teeth(contacts: Contacts, rest: Array, offsets: Array, jaw: Array) -> None:
    vertices, least, arches, axis = contacts.lip_vertices, contacts.lip_clearance, contacts.arches, contacts.arch_axis
    for row in range(len(vertices)):
        at = vertices[row]
        x, y, z = _on_jaw(jaw, rest[at, 0] + offsets[at, 0], rest[at, 1] + offsets[at, 1], rest[at, 2] + offsets[at, 2])
        across, height, ahead = x - axis[0], y, z - axis[1]
        clear, radius = clearance(arches, 1, across, height, ahead)
        if clear < least[row, 1]:
            x, z = across * (least[row, 1] - clear) / radius, ahead * (least[row, 1] - clear) / radius
            offsets[at, 0] += x + jaw[0, 0] * x + jaw[0, 2] * z
            offsets[at, 1] += jaw[1, 0] * x + jaw[1, 2] * z
            offsets[at, 2] += z + jaw[2, 0] * x + jaw[2, 2] * z
        across, ahead = rest[at, 0] + offsets[at, 0] - axis[0], rest[at, 2] + offsets[at, 2] - axis[1]
        clear, radius = clearance(arches, 0, across, rest[at, 1] + offsets[at, 1], ahead)
        if clear < least[row, 0]:
            offsets[at, 0] += across * (least[row, 0] - clear) / radius
            offsets[at, 2] += ahead * (least[row, 0] - clear) / radius


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def clearance(arches: Array, row: int, across: float, height: float, ahead: float) -> tuple[float, float]:
    """How far a point is outside the upper (0) or lower (1) teeth, and how far from the arches' axis."""
    radius = math.sqrt(across * across + ahead * ahead) + 1e-9
    place = (across / radius + 1) / 2 * (arches.shape[1] - 1)
    left = min(max(int(place), 0), arches.shape[1] - 2)
    arch = arches[row, left, 0] + (place - left) * (arches[row, left + 1, 0] - arches[row, left, 0])
    edge = arches[row, left, 1] + (place - left) * (arches[row, left + 1, 1] - arches[row, left, 1])
    return radius - arch + _BEVEL * max((height - edge) * (2 * row - 1), 0.0), radius


@_compiled
def add_columns(starts: Array, rows: Array, values: Array, weights: Array, total: Array) -> None:
    """A sparse matrix times a vector, skipping the columns of the muscles that are at rest."""
    for column in range(len(weights)):
        weight = weights[column]
        if weight != 0:
            for entry in range(starts[column], starts[column + 1]):
                at = rows[entry]
                for axis in range(3):
                    total[at, axis] += weight * values[entry, axis]


@_compiled
def close_lid(region: Array, share: Array, shut: Array, closure: float, total: Array) -> None:
    for row, at in enumerate(region):
        for axis in range(3):
            total[at, axis] += closure * (shut[row, axis] - share[row] * total[at, axis])


@_compiled
def put_rows(values: Array, rows: Array, target: Array) -> None:
    for row, at in enumerate(rows):
        for axis in range(3):
            target[at, axis] = values[row, axis]


@_compiled
def swing_jaw(joint: Array, goal: Array, hinge: Array, rate: float, substep_s: float, count: int) -> Paths:
    """Moves `joint` (values, then speeds) towards `goal`, critically damped."""
    path, tongue = np.empty((count + 1, 3, 4)), np.full(count + 1, joint[0, -1])
    decay = math.exp(-rate * substep_s)
    place_jaw(joint[0], hinge, path[0])
    for index in range(count):
        for axis in range(len(goal)):
            away = joint[0, axis] - goal[axis]
            drift = (joint[1, axis] + rate * away) * substep_s
            joint[0, axis] = goal[axis] + (away + drift) * decay
            joint[1, axis] = (joint[1, axis] - rate * drift) * decay
        place_jaw(joint[0], hinge, path[index + 1])
        tongue[index + 1] = joint[0, -1]
    return path, tongue


@_compiled
def place_jaw(values: Array, hinge: Array, bone: Array) -> None:
    """`values` begin with the opening and the sideways swing in radians, and the slide along x, y and z."""
    cos_open, sin_open, cos_swing, sin_swing = (
        math.cos(values[0]),
        math.sin(values[0]),
        math.cos(values[1]),
        math.sin(values[1]),
    )
    bone[0, 0], bone[0, 1], bone[0, 2] = cos_swing - 1, sin_swing * sin_open, sin_swing * cos_open
    bone[1, 0], bone[1, 1], bone[1, 2] = 0.0, cos_open - 1, -sin_open
    bone[2, 0], bone[2, 1], bone[2, 2] = -sin_swing, cos_swing * sin_open, cos_swing * cos_open - 1
    for row in range(3):
        bone[row, 3] = values[2 + row] - bone[row, 0] * hinge[0] - bone[row, 1] * hinge[1] - bone[row, 2] * hinge[2]
