"""The state shared by policies that pull their surviving arms in rounds and drop some."""

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from fmb._core import checks
from fmb._core.arrays import Floats, Ints
from fmb._core.compiling import formula
from fmb.policies import choice
from fmb.policies.base import State, Stretch
from fmb.policies.history import Block, History

_NEVER = np.iinfo(np.int64).max
# Fewer plays than this don't repay the start of a compiled stretch.
_SHORTEST_STRETCH = 16


@formula
def _next_in_queue(queue: Ints, run: Any, plays: int, started_at: Ints, survivors: Ints) -> Any:
    return queue[run, (plays - started_at[run]) % survivors[run]]


class Queues(NamedTuple):
    """Each run pulls the first `survivors` of its `queue` in turn, from play `started_at`."""

    queue: Ints
    started_at: Ints
    survivors: Ints

    def select(self, block: Block, plays: int, rng: Generator) -> None:
        for run in range(len(block.arms)):
            block.arms[run] = _next_in_queue(
                self.queue, run, plays, self.started_at, self.survivors
            )

    def update(self, block: Block, plays: int) -> None:
        pass


class RoundsState(State):
    """Survivors are pulled in turn until the round ends, and then some are dropped.

    A run that is finished commits to its best survivor and plays it until the horizon. One that
    the horizon cuts short names its best survivor. Runs reach the end of a round at different
    plays, so each hook takes `runs`, the numbers of those that just did.
    """

    def __init__(self, history: History, rng: Generator) -> None:
        super().__init__(history, rng)
        self.alive = np.ones((history.runs, history.arms), bool)
        #: The rounds that each run has completed.
        self.rounds = np.zeros(history.runs, np.int64)
        self._runs = np.arange(history.runs)
        self._queue = np.tile(np.arange(history.arms), (history.runs, 1))
        self._survivors = np.full(history.runs, history.arms)
        self._started_at = np.zeros(history.runs, np.int64)
        self.queues = Queues(self._queue, self._started_at, self._survivors)
        self.ends_at = np.zeros(history.runs, np.int64)
        self._sums_at_start = np.zeros(self.alive.shape)
        self._start_round(self._runs)

    @abstractmethod
    def pulls_each(self, runs: Ints) -> ArrayLike:
        """New pulls for each survivor in the coming round: at least one in the first."""

    @abstractmethod
    def keep(self, runs: Ints) -> np.ndarray:
        """A (len(runs), arms) mask of the survivors that stay after this round."""

    def out_of_rounds(self, runs: Ints) -> np.ndarray | bool:
        """Whether to commit although several arms survive."""
        return False

    def standings(self, runs: Ints) -> Floats:
        """What ranks the survivors: their sample means. Other arms get -inf."""
        # For rows this short, `take` is several times as fast as indexing.
        ranked = self.alive.take(runs, axis=0) & (self.history.counts.take(runs, axis=0) > 0)
        return np.where(ranked, self.history.means.take(runs, axis=0), -np.inf)

    def better_half(self, runs: Ints) -> np.ndarray:
        """The best ⌈S/2⌉ of S survivors by this round's rewards alone. All runs must share S."""
        sums = self.history.sums[runs] - self._sums_at_start[runs]
        contenders = np.where(self.alive[runs], sums, -np.inf)
        kept, rows = np.zeros(contenders.shape, bool), np.arange(len(runs))
        for _ in range((self._survivors[runs[0]] + 1) // 2):
            best = choice.largest(contenders, self.rng)
            kept[rows, best], contenders[rows, best] = True, -np.inf
        return kept

    def select(self) -> Ints:
        plays = self.history.plays
        return _next_in_queue(self._queue, self._runs, plays, self._started_at, self._survivors)

    def stretch(self, plays: int) -> Stretch | None:
        # The play that ends a round is left to the plain loop, whose `update` drops the arms.
        end = int(self.ends_at.min())
        free, learns = end - self.history.plays - 1, type(self).update is not RoundsState.update
        if free < _SHORTEST_STRETCH or (learns and end != _NEVER):
            return None
        return self.queues, min(plays, free)

    def update(self, arms: Ints, rewards: Floats) -> None:
        # A round can have no new pulls, so several can end at one play.
        while (runs := (self.ends_at == self.history.plays).nonzero()[0]).size:
            dropped = self.alive.take(runs, axis=0) & ~self.keep(runs)
            if dropped.any():
                self.alive[runs] &= ~dropped
                self._queue[runs] = np.argsort(~self.alive[runs], axis=1, kind="stable")
                self._survivors[runs] = self.alive[runs].sum(axis=1)
            self.rounds[runs] += 1
            finished = (self._survivors[runs] == 1) | self.out_of_rounds(runs)
            if finished.any():
                self._commit(runs[finished])
                runs = runs[~finished]
            if runs.size:
                self._start_round(runs)

    def recommend(self) -> Ints:
        return choice.largest(self.standings(self._runs), self.rng)

    def _start_round(self, runs: Ints) -> None:
        self._sums_at_start[runs] = self.history.sums.take(runs, axis=0)
        self._started_at[runs] = self.history.plays
        # A round longer than the horizon never ends, however long it is.
        pulls = np.minimum(np.asarray(self.pulls_each(runs), float), self.history.horizon)
        self.ends_at[runs] = self.history.plays + self._survivors[runs] * pulls.astype(np.int64)

    def _commit(self, runs: Ints) -> None:
        best = choice.largest(self.standings(runs), self.rng)
        self.alive[runs] = np.arange(self.history.arms) == best[:, None]
        self._queue[runs, 0], self._survivors[runs] = best, 1
        self.ends_at[runs], self.stopped_at[runs] = _NEVER, self.history.plays


class HalvingState(RoundsState):
    """Keeps the better half each round. `schedule` lists each round's (survivors, pulls each)."""

    def __init__(self, schedule: list[tuple[int, int]], history: History, rng: Generator) -> None:
        self.schedule = schedule
        super().__init__(history, rng)

    def pulls_each(self, runs: Ints) -> int:
        return self.schedule[self.rounds[runs[0]]][1]

    def keep(self, runs: Ints) -> np.ndarray:
        return self.better_half(runs)


def halvings(arms: int) -> list[int]:
    """The survivors at the start of each round, when a round keeps half, rounded up.

    >>> halvings(10)
    [10, 5, 3, 2]
    """
    arms = checks.integer("arms", arms, 2)
    return [-(-arms // 2**rounds) for rounds in range((arms - 1).bit_length())]
