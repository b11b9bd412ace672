import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from hefes_ros.avatar.blendshapes import Blendshapes
from hefes_ros.avatar.rig import Rig
from hefes_ros.facs.channels import STANDARD


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from([1, 40, 1500]), st.sampled_from([2, 3]), st.sampled_from([0, 0.02, 0.6]))
def test_the_blocks_add_up_to_the_plain_weighted_sum(seed, vertices, width, density):
    random, count = np.random.default_rng(seed), len(STANDARD)
    rig = Rig(STANDARD.names, np.eye(2 * count, count), np.full(count, np.inf), np.arange(count))
    shapes = random.normal(size=(vertices, width, count)) * (random.random((vertices, width, count)) < density)
    lids = random.random((vertices, 2)) * (random.random((vertices, 2)) < 0.3)
    pose = random.random(count) * (random.random(count) < 0.7)
    closures = [STANDARD.index["AU43L"], STANDARD.index["AU43R"]]
    expected = np.delete(shapes, closures, axis=2) @ np.delete(pose, closures)
    for closure, share in zip(closures, lids.T, strict=True):
        expected = expected * (1 - pose[closure] * share[:, None]) + pose[closure] * shapes[..., closure]
    found = Blendshapes(rig, sparse.csc_matrix(shapes.reshape(-1, count)), lids).at(pose)
    np.testing.assert_allclose(found, expected, atol=1e-4)
