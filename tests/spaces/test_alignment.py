import numpy as np
import polars as pl
import pytest
from scipy.spatial import procrustes
from scipy.stats import ortho_group

from lexage import Space
from lexage.spaces.alignment import align

RNG = np.random.default_rng(0)
MATURE = Space(pl.Series([f"w{i}" for i in range(200)]), RNG.normal(1, 1, (200, 8)).astype("f4"))
MET = RNG.permutation(200)[:120]


def earlier(noise):
    moved = MATURE.vectors[MET] + RNG.normal(0, noise, (120, 8))
    return Space(
        MATURE.words[MET], (3 * moved @ ortho_group.rvs(8, random_state=0) - 5).astype("f4")
    )


def test_a_rigid_motion_is_undone_and_absent_words_get_zero():
    alignment = align(earlier(noise=0), MATURE)
    assert alignment.disparity == pytest.approx(0, abs=1e-5)
    assert alignment.cosines[MET] == pytest.approx(1, abs=1e-5)
    assert not np.delete(alignment.cosines, MET).any()


def test_it_matches_scipy_on_the_shared_words():
    space = earlier(noise=1)
    target, moved, disparity = procrustes(MATURE.vectors[MET], space.vectors)
    lengths = np.linalg.norm(target, axis=1) * np.linalg.norm(moved, axis=1)
    alignment = align(space, MATURE)
    assert alignment.disparity == pytest.approx(disparity, abs=1e-5)
    assert alignment.cosines[MET] == pytest.approx((target * moved).sum(axis=1) / lengths, abs=1e-4)


def test_too_few_pivots_leave_the_disparity_unknown():
    alignment = align(Space(MATURE.words[:2], MATURE.vectors[:2]), MATURE)
    assert alignment.disparity is None
    assert not alignment.cosines.any()
