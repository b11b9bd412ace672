"""Wrinkles against strain that is worked out another way: from the lengths of lines drawn on the skin."""

import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.signal import find_peaks
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from hefes_ros.avatar import wrinkles_cache
from hefes_ros.avatar.geometry import sheets
from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.wrinkles import MAP_SIZE, UNITS, bake_wrinkles, trace_folds, trace_furrows
from hefes_ros.avatar.wrinkles_strain import CHART_SIDE, Strain, chart_grid, on_chart, principal_compression

GRID = chart_grid(MAP_SIZE)
CELL_MM = CHART_SIDE / MAP_SIZE
ANGLES = np.linspace(0, np.pi, 360, endpoint=False)


def shortest_line(rest, moved):
    """Of lines in every direction on a triangle: by what share the most shortened is, and its direction."""
    shares = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
    shares = shares @ np.linalg.svd(rest[1:] - rest[0])[2][:2] @ np.linalg.pinv(rest[1:] - rest[0])
    before, after = (shares @ (corners[1:] - corners[0]) for corners in (rest, moved))
    ratios = np.linalg.norm(after, axis=1) / np.linalg.norm(before, axis=1)
    return 1 - ratios.min(), before[ratios.argmin()]


@pytest.fixture(scope="module", params=["blendshape", "physical"])
def baked(request, head):
    if request.param == "physical":
        pytest.importorskip("numba")
    settle = MovingSkin(head, request.param).settle
    return settle, dict(zip(UNITS, bake_wrinkles(head, settle), strict=True))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_compression_is_that_of_the_most_shortened_line_however_the_triangle_turns(seed):
    random = np.random.default_rng(seed)
    rest = Rotation.random(random_state=seed).apply([(0, 0, 0), (2, 0, 0), (*random.uniform(0.5, 2, 2), 0)])
    turn = Rotation.random(random_state=seed + 1)
    moved = turn.apply(rest * random.uniform(0.5, 1.3, 3)) + 7
    (amount,), (ridge,) = principal_compression(rest[None], moved[None])
    expected, direction = shortest_line(rest, moved)
    assert amount == approx(max(expected, 0), abs=1e-4)
    assert ridge @ direction == approx(0, abs=0.01)
    assert principal_compression(rest[None], turn.apply(rest)[None])[0] == approx(0, abs=1e-7)


@pytest.mark.parametrize("degrees", [0, 35, 90])
def test_a_squeezed_sheet_folds_across_the_squeeze_at_its_spacing_and_a_stretched_one_does_not(degrees):
    flat = np.stack(np.meshgrid(*[np.arange(-50.0, 51, 2)] * 2, indexing="ij"), axis=-1)
    push = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

    def rolled(share):
        u, v = np.moveaxis(flat - share * (flat @ push)[..., None] * push, -1, 0)
        return sheets(np.stack([90 * np.sin(u / 90), v, 90 * np.cos(u / 90) - 70], axis=-1))

    rest, triangles = rolled(0)
    zone = (1 - (chart_grid(CHART_SIDE) ** 2).sum(axis=-1) / 30**2).clip(0)
    strain = Strain(rest, rolled(0.2)[0], triangles)
    assert abs(strain.at(np.zeros(2))) == approx(0.2, abs=0.005)
    lines = list(trace_furrows(strain.field, zone, 8.0))
    assert len(lines) >= 5 and max(np.ptp(line @ push) for line in lines) < 0.5
    assert np.diff(sorted(line[0] @ push for line in lines)) == approx(8.0, abs=1.0)
    assert not list(trace_furrows(Strain(rest, rolled(-0.2)[0], triangles).field, zone, 8.0))


@pytest.mark.parametrize("slant", [-0.3, 0.0, 0.6])
def test_a_fold_runs_beside_the_greatest_compression_at_any_slant(slant):
    u, v = np.moveaxis(chart_grid(CHART_SIDE), -1, 0)
    field = 0.3j * np.exp(-(((np.abs(u) - 40 - slant * v) / 8) ** 2))
    left, right = trace_folds(field, 1.0 * (np.abs(v) < 30))
    assert np.ptp(left[:, 1]) > 55 and right * (-1, 1) == approx(left, abs=1.1)
    assert left[10:-10, 0] == approx(40 - 6 + slant * left[10:-10, 1], abs=1.0)
    assert not list(trace_folds(0.1 * field, np.ones_like(u)))


@pytest.mark.parametrize("name", ["AU1", "AU2", "AU4", "AU6", "AU12"])
def test_the_heads_furrows_lie_in_compressed_skin_and_run_across_the_compression(head, baked, name):
    settle, maps = baked
    rest, moved = (1e3 * head.vertices({}, settle(pose)) for pose in ({}, {name: 1.0}))
    skin = head.triangles[(head.tissue[head.triangles] == 0).all(axis=1)]
    middles = rest[skin].mean(axis=1)
    slopes = maps[name][..., :2].reshape(-1, 2)
    steepness = np.linalg.norm(slopes, axis=1)
    assert steepness.max() > 0.1
    cells = np.random.default_rng(0).choice(np.flatnonzero(steepness > 0.4 * steepness.max()), 60)
    amounts, agreements = [], []
    for cell, near in zip(cells, cKDTree(on_chart(middles)).query(GRID.reshape(-1, 2)[cells], 6)[1], strict=True):
        front = near[middles[near, 2].argmax()]
        amount, direction = shortest_line(rest[skin[front]].astype(float), moved[skin[front]].astype(float))
        squeeze = on_chart(middles[front] + direction) - on_chart(middles[front])
        amounts.append(amount)
        agreements.append(abs(squeeze @ slopes[cell]) / np.linalg.norm(squeeze) / steepness[cell])
    assert np.percentile(amounts, 10) > 0.04
    if name != "AU12":  # the nasolabial fold follows the compression's crest, which is not square to its direction
        assert np.median(agreements) > np.cos(np.radians(20))


@pytest.mark.parametrize("baked", ["physical"], indirect=True)
def test_the_muscles_smile_shortens_the_skin_across_the_nasolabial_fold(head, baked):
    settle, maps = baked
    rest, moved = (1e3 * head.vertices({}, settle(pose))[head.span(0)] for pose in ({}, {"AU12": 1.0}))
    depths = maps["AU12"][:, MAP_SIZE // 2 :, 2]
    rows = np.flatnonzero(depths.max(axis=1) > 0.6 * depths.max())
    fold = GRID[rows, MAP_SIZE // 2 + depths[rows].argmax(axis=1)]
    assert np.ptp(fold[:, 1]) > 15
    along = (fold[-1] - fold[0]) / np.linalg.norm(fold[-1] - fold[0])
    chart, across = cKDTree(on_chart(rest)), 4 * along[::-1] * (1, -1)
    near = [chart.query(fold + side * across, 4)[1] for side in (-1, 1)]
    inner, outer = (each[np.arange(len(fold)), rest[each, 2].argmax(axis=1)] for each in near)
    before, after = (np.linalg.norm(points[inner] - points[outer], axis=1) for points in (rest, moved))
    assert np.median(after / before) < 0.96


def test_each_wrinkle_is_where_a_face_has_it(baked):
    maps = {name: layers[..., 2] for name, layers in baked[1].items()}
    places = {"AU1": (0, 35, 25, 65), "AU4": (2, 10, 5, 32), "AU6": (38, 68, -15, 10), "AU12": (17, 38, -68, -32)}
    for name, (inner, outer, low, high) in places.items():
        u, v = np.abs(GRID[..., 0]), GRID[..., 1]
        assert maps[name][(inner <= u) & (u < outer) & (low < v) & (v < high)].sum() > 0.7 * maps[name].sum(), name
    forehead = find_peaks(maps["AU1"][:, MAP_SIZE // 2 + 25], prominence=0.03)[0] * CELL_MM
    assert len(forehead) >= 3 and np.diff(forehead) == approx(7.5, abs=2)


def test_less_compression_gives_shallower_wrinkles_and_none_gives_none(head):
    full, half, none = (bake_wrinkles(head, lambda pose, s=s: s * head.cage_offsets(pose))[0] for s in (1, 0.5, 0))
    assert 0.4 < half[..., 2].max() / full[..., 2].max() < 0.85
    assert not none.any()


def test_maps_are_baked_once_and_again_if_damaged_and_need_neither_numba_nor_a_cache(head, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first = wrinkles_cache.load_wrinkles(head, "blendshape")
    (file,) = tmp_path.rglob("*.npz")
    written = file.stat()
    assert np.array_equal(wrinkles_cache.load_wrinkles(head, "blendshape"), first)
    assert file.stat().st_ino == written.st_ino
    file.write_bytes(file.read_bytes()[:1000])
    assert np.array_equal(wrinkles_cache.load_wrinkles(head, "blendshape"), first)
    assert file.stat().st_size == written.st_size
    monkeypatch.setenv("XDG_CACHE_HOME", str(file))
    monkeypatch.setitem(sys.modules, "numba", None)
    assert np.array_equal(wrinkles_cache.load_wrinkles(head, "physical"), first)
