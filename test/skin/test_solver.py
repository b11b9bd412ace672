import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from hefes_ros.avatar.geometry import triangulate
from hefes_ros.avatar.skin.solver import Bedding, Material, SpringMesh


def patch(side=5, spacing=4.0, seed=0):
    """A flat, uneven grid of quads that faces +z."""
    index = np.arange(side * side).reshape(side, side)
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1).reshape(-1, 4)
    grid = np.column_stack(np.divmod(index.ravel(), side)) + np.random.default_rng(seed).uniform(
        -0.3, 0.3, (side**2, 2)
    )
    return np.column_stack([grid * spacing, np.zeros(side**2)]), quads


def test_an_even_load_swings_the_skin_as_a_damped_oscillator():
    material = Material(frequency=5.0, damping=0.3)
    mesh, rate = SpringMesh(*patch(), material), 2 * np.pi * 5.0
    lengths = np.random.default_rng(1).uniform(0.002, 0.04, 30)
    found = []
    for seconds in lengths:
        mesh.step(np.tile([10.0, 0, 0], (25, 1)), seconds)
        found.append(mesh.offsets[7, 0])
    times, damped = np.cumsum(lengths), np.sqrt(1 - 0.3**2)
    swing = np.cos(rate * damped * times) + 0.3 / damped * np.sin(rate * damped * times)
    assert found == pytest.approx(10 * (1 - np.exp(-0.3 * rate * times) * swing), abs=0.05)


@pytest.mark.parametrize("as_faces", [np.asarray, triangulate])
def test_it_comes_to_rest_where_the_energy_is_least(as_faces):
    points, quads = patch()
    mesh = SpringMesh(points, as_faces(quads), bedding=Bedding(on_bone=1.0, bone_normals=(0, 0, 1)))
    travel = np.random.default_rng(2).normal(0, 12, points.shape)
    springs, masses = mesh.springs, mesh.masses

    def energy(flat):
        offsets = flat.reshape(-1, 3)
        apart = offsets[springs.ends[:, 1]] - offsets[springs.ends[:, 0]]
        stretch = np.maximum(np.linalg.norm(springs.spans + apart, axis=1) - springs.taut_length, 0)
        toe = springs.toe_length
        fibres = springs.fibre_stiffness @ (stretch**2 / 2 - toe * stretch + toe**2 * np.log1p(stretch / toe))
        ties = masses.hold * ((offsets - travel) ** 2).sum(axis=1)
        bone = masses.bone_stiffness * np.maximum(-offsets[:, 2] - masses.depth, 0) ** 2
        return (
            fibres + (springs.stiffness @ (apart**2).sum(axis=1) + (ties + bone) @ (1 / masses.inverse_mass)) / 2
        ) / 1e5

    mesh.step(travel, 1.5)
    assert mesh.offsets.ravel() == pytest.approx(minimize(energy, np.zeros(points.size)).x, abs=2e-3)


def test_the_skin_stiffens_as_it_stretches():
    def give(pull):
        mesh, travel = SpringMesh(*patch()), np.zeros((25, 3))
        travel[12, 0] = pull
        mesh.step(travel, 1.5)
        return mesh.offsets[12, 0] / pull

    assert give(0.2) == pytest.approx(give(0.1), rel=1e-6)
    assert give(40.0) < 0.8 * give(0.1)


def test_the_skin_slides_over_bone_and_lifts_off_it_but_does_not_sink_in():
    def moved(travel):
        mesh = SpringMesh(*patch(), bedding=Bedding(on_bone=1.0, bone_normals=(0, 0, 1)))
        mesh.step(np.tile(travel, (25, 1)), 1.5)
        return mesh.offsets[12]

    assert moved([8.0, 0, 8.0]) == pytest.approx([8, 0, 8], abs=1e-3)
    assert moved([8.0, 0, -8.0]) == pytest.approx([8, 0, -2], abs=0.05)


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    spacing=st.sampled_from([1e-4, 0.3, 4.0, 100.0]),
    material=st.builds(
        Material, st.floats(1, 30), st.floats(0.1, 2), st.floats(0, 50), st.floats(0, 2), st.floats(0, 20)
    ),
    frames=st.lists(st.floats(0.001, 0.1), min_size=1, max_size=4),
)
def test_any_mesh_load_and_frame_time_is_stable_and_comes_back(seed, spacing, material, frames):
    random = np.random.default_rng(seed)
    points, quads = patch(spacing=spacing, seed=seed)
    points[3] = points[4]  # an edge of no length
    points = np.vstack([points, [1.0, 2, 3]])  # a vertex of no face
    bedding = Bedding(random.choice([1, 30], 26), on_bone=random.random(26), bone_normals=(0, 0, 1))
    mesh = SpringMesh(points, triangulate(quads) if seed % 2 else quads, material, bedding)
    for seconds in frames * 20:
        mesh.step(random.uniform(-50, 50, points.shape), seconds)
        assert np.abs(mesh.offsets).max() < 500
    mesh.step(np.zeros_like(points), material.settling_s)
    assert np.abs(mesh.offsets).max() < 1e-3


def test_a_finer_mesh_needs_no_shorter_substep():
    fine, finest = (SpringMesh(*patch(9, spacing)).longest_substep_s for spacing in (1.0, 0.01))
    assert finest > 0.9 * fine > 0.004
