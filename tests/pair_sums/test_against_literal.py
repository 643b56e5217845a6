"""Every incremental form against equations 2.2.3 and 2.2.4 as written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fmb
from fmb.pair_sums.by_counts import ByCounts
from fmb.pair_sums.moment_tree import MomentTrees

ARMS, PLAYS = 3, 700
BETAS = [0, 1e-3, 0.15, 0.85, 1, 2, 3.7, 12.5, 100, 1000]


def signs(rng, size):
    return rng.choice([-1, 1], size)


def ascending(rng, size):
    return np.sort(rng.normal(size=size))


REWARDS = {
    "normal": lambda rng, size: rng.normal(size=size),
    "repeated": lambda rng, size: rng.integers(0, 40, size) / 7,
    "constant": lambda rng, size: np.full(size, 0.1),
    "mostly zero": lambda rng, size: rng.exponential(size=size) * (rng.random(size) < 0.2),
    "heavy tails": lambda rng, size: rng.standard_t(0.3, size),
    "ascending": ascending,
    "descending": lambda rng, size: -ascending(rng, size),
    "outwards": lambda rng, size: signs(rng, size) * np.exp(10 * ascending(rng, size)),
    "inwards": lambda rng, size: signs(rng, size) * np.exp(-10 * ascending(rng, size)),
    "clusters": lambda rng, size: rng.integers(0, 4, size) + 1e-9 * rng.normal(size=size),
    "neighbouring floats": lambda rng, size: 1 + rng.integers(-30, 30, size) * 2.0**-53,
    "shifted": lambda rng, size: 1e12 + rng.normal(size=size),
    "tiny": lambda rng, size: 1e-300 * rng.normal(size=size),
    "subnormal": lambda rng, size: rng.integers(-200, 200, size) * 5e-324,
    "huge": lambda rng, size: 1e100 * rng.uniform(-1, 1, size),
    "every scale": lambda rng, size: signs(rng, size) * 10 ** rng.uniform(-200, 100, size),
}


def both_forms(runs, arms, plays, beta):
    return ByCounts(runs, arms, plays, beta), MomentTrees(runs, arms, beta)


def assert_literal(forms, arms, rewards, beta):
    """`arms` and `rewards` are (plays, runs). In logarithms, absolute error is relative error."""
    for run in range(arms.shape[1]):
        samples = [rewards[arms[:, run] == i, run] for i in range(forms[0].counts.shape[1])]
        expected = fmb.log_index(samples, beta)
        above = np.array([[x.max() > y.min() and x is not y for y in samples] for x in samples])
        for sums in forms:
            # 1e-15 allows for the rounding of a logarithm as large as β ln 1e-300.
            np.testing.assert_allclose(
                sums.log_index()[run], expected, rtol=1e-15, atol=1e-10, err_msg=f"run {run}"
            )
            assert ((sums.totals[run] > 0) == above).all()
            if beta <= 2:
                np.testing.assert_allclose(
                    sums.pairwise()[run], fmb.pairwise(samples, beta), rtol=1e-10, atol=1e-307
                )


def feed(forms, arms, rewards):
    for play in range(len(arms)):
        for sums in forms:
            sums.add(arms[play], rewards[play])


@pytest.mark.parametrize("beta", BETAS)
def test_long_histories_with_one_run_of_each_kind(beta):
    rng = np.random.default_rng(0)
    arms = rng.choice(ARMS, (PLAYS, len(REWARDS)), p=[0.55, 0.42, 0.03])
    rewards = np.column_stack([draw(rng, PLAYS) for draw in REWARDS.values()])
    forms = both_forms(len(REWARDS), ARMS, PLAYS, beta)
    feed(forms, arms, rewards)
    assert_literal(forms, arms, rewards, beta)


@given(
    values=st.lists(
        st.floats(-1e100, 1e100).filter(lambda x: x == 0 or abs(x) > 1e-200), min_size=1
    ),
    jitter=st.sampled_from([0, 1e-15, 1e-6, 1]),
    beta=st.floats(0, 2) | st.floats(0, fmb._core.checks.MAX_BETA),
    arm_count=st.integers(2, 5),
    seed=st.integers(0, 2**32),
)
def test_any_history_at_every_stage(values, jitter, beta, arm_count, seed):
    rng = np.random.default_rng(seed)
    arms = rng.integers(0, arm_count, (300, 1))
    arms[:arm_count, 0] = range(arm_count)
    rewards = rng.choice(values, arms.shape) * (1 - jitter * rng.random(arms.shape))
    forms = both_forms(1, arm_count, len(arms), beta)
    for start, stop in [(0, arm_count), (arm_count, 40), (40, 300)]:
        feed(forms, arms[start:stop], rewards[start:stop])
        assert_literal(forms, arms[:stop], rewards[:stop], beta)


@pytest.mark.parametrize("beta", BETAS)
def test_an_arm_that_never_wins_has_exactly_zero(beta):
    rng = np.random.default_rng(1)
    arms = rng.integers(0, 2, (600, 1))
    # Arm 0 pays up to 1 and arm 1 from 1 up, and both often pay exactly 1.
    rewards = 1 + (2 * arms - 1) * np.maximum(rng.normal(size=arms.shape), 0)
    forms = both_forms(1, 2, len(arms), beta)
    feed(forms, arms, rewards)
    for sums in forms:
        assert sums.totals[0, 0, 1] == 0
        assert np.isneginf(sums.log_index()[0]).tolist() == [True, False]


def test_a_product_over_many_arms_neither_overflows_nor_drifts():
    rng = np.random.default_rng(2)
    arms = np.tile(np.arange(120), 40)[:, None]
    rewards = 1e-200 * rng.normal(size=arms.shape)
    forms = both_forms(1, 120, 40, 0.85)
    feed(forms, arms, rewards)
    assert (forms[0].totals[0, 0, 1:] > 0).all()
    assert np.log10(forms[0].totals[0, 0, 1:]).sum() > 250
    assert_literal(forms, arms, rewards, 0.85)


def test_every_index_is_zero_until_every_arm_has_a_reward():
    forms = both_forms(1, 3, 2, 0.5)
    feed(forms, np.array([[0], [1]]), np.array([[5.0], [1.0]]))
    for sums in forms:
        assert np.isneginf(sums.log_index()).all()
        assert sums.pairwise()[0] == pytest.approx(np.array([[0, 2, 0], [0, 0, 0], [0, 0, 0]]))


@pytest.mark.parametrize("patience", [7, PLAYS])
def test_rewards_that_wait_outside_their_tree_change_no_bit(patience):
    rng = np.random.default_rng(1)
    turns = [np.repeat([0, 1, 2, 0, 1], rng.multinomial(PLAYS, [0.2] * 5)) for _ in REWARDS]
    arms = np.column_stack(turns)
    rewards = np.column_stack([draw(rng, PLAYS) for draw in REWARDS.values()])
    forms = [MomentTrees(len(REWARDS), ARMS, 0.85, patience=each) for each in (patience, 1)]
    feed(forms, arms, rewards)
    np.testing.assert_array_equal(forms[0].totals, forms[1].totals)
    assert_literal(forms, arms, rewards, 0.85)


@pytest.mark.parametrize("beta", [0, 0.85])
def test_zeros_and_ones_until_one_run_pays_something_else(beta):
    rng = np.random.default_rng(2)
    arms, rewards = rng.integers(ARMS, size=(60, 4)), rng.integers(2, size=(60, 4)).astype(float)
    # The last arm of the first run pays 0 alone at first, and later 0 or 2.5.
    rewards[arms[:, 0] == 2, 0] *= np.where(np.arange(60) < 30, 0, 2.5)[arms[:, 0] == 2]
    forms = [ByCounts(4, ARMS, 2, beta)]
    for end in (30, 60):
        feed(forms, arms[end - 30 : end], rewards[end - 30 : end])
        assert_literal(forms, arms[:end], rewards[:end], beta)
    assert forms[0].highs.max() == 2.5


def test_rewards_that_repeat_do_not_pile_up_outside_their_tree():
    rng, sums = np.random.default_rng(3), MomentTrees(3, 2, 0.85, patience=PLAYS)
    for _ in range(PLAYS):
        sums.add(np.zeros(3, np.int64), np.array([0.1, rng.poisson(2), rng.normal()]))
    constant, discrete, continuous = sums.form(1).streaks["length"]
    assert (constant <= 2, discrete < 50, continuous) == (True, True, PLAYS)
