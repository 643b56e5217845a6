"""One run's trees of moments, asked about a reward without keeping any totals."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from fmb._core.arrays import Floats, Ints
from fmb._core.compiling import compiled
from fmb.pair_sums.moment_tree import MomentTrees, _insert, _sum_pairs, _Trees

_ROOM = 256  # rewards for which room is made at a time


class Forest:
    """A tree for each arm, of `rewards` in their order. The same order gives the same sums."""

    def __init__(self, rewards: Sequence[Sequence[float]], beta: float) -> None:
        self._sums, self._room = MomentTrees(1, len(rewards), beta), 0
        self._arm = np.zeros(1, np.int64)
        for arm, paid in enumerate(rewards):
            for reward in paid:
                self.insert(arm, reward)

    def log_sums(self, arm: int, reward: float) -> Floats:
        """ln Σ |reward − y|^β over each other arm's y: those below it, then those above."""
        logs = np.empty((2, self._sums.counts.shape[1]))
        self._arm[0] = arm
        _log_sums(self._trees, self._arm, reward, logs)
        return logs

    def insert(self, arm: int, reward: float) -> None:
        if not self._room:
            self._trees, self._room = cast(_Trees, self._sums.form(_ROOM)), _ROOM
        self._arm[0], self._room = arm, self._room - 1
        _plant(self._trees, self._arm, reward)


@compiled
def _log_sums(trees: _Trees, arm: Ints, reward: float, logs: Floats) -> None:
    ledger, duels = trees.ledger, trees.duels_by_tree
    for other, duel in enumerate(duels):
        duel.reward, duel.wins, duel.losses = reward, 0.0, 0.0
        duel.win_span = reward - ledger.lows[0, other]
        duel.loss_span = ledger.highs[0, other] - reward
    _sum_pairs(trees.cells, trees.queue, arm, duels, ledger.table, trees.reach)
    for other, duel in enumerate(duels):
        for side, total, span in ((0, duel.wins, duel.win_span), (1, duel.losses, duel.loss_span)):
            scale = ledger.table.beta * math.log(span)
            logs[side, other] = math.log(total) + scale if total > 0 else -math.inf


@compiled
def _plant(trees: _Trees, arm: Ints, reward: float) -> None:
    lows, highs, duels = trees.ledger.lows[0], trees.ledger.highs[0], trees.duels_by_tree
    lows[arm[0]], highs[arm[0]] = min(lows[arm[0]], reward), max(highs[arm[0]], reward)
    trees.queue[0], duels[arm[0]].reward = arm[0], reward
    trees.used[0] = _insert(trees.cells, trees.queue, len(arm), duels, trees.series, trees.used[0])
