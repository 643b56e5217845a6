"""Rows that need new processes: compiling, and comparisons with version 0.1.0."""

import compileall
import io
import os
import resource
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from benchmarks.measure import Row

_ROOT = Path(__file__).parents[1]
_RELEASE = "5f351c2"
# Prints the CPU seconds of the first simulation, the least of the later ones, and the peak memory.
_SIMULATIONS = """
import os, resource, sys, time
if os.fork():  # a process inherits its parent's peak, unless it is forked
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
import fmb
times = []
for runs, horizon in [(2, 50)] + {turns} * [({runs}, {horizon})]:
    start = time.process_time()
    fmb.simulate(fmb.testbed("{bed}"), fmb.{policy}(), horizon=horizon, runs=runs)
    times.append(time.process_time() - start)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (sys.platform == "darwin" or 1024)
print(times[0], min(times[1:], default=0), peak)
"""
# One policy for each compiled player, on a test bed that it accepts. The others share these.
_FIRST_SIMULATIONS = {
    "gaussian": "UCB1 MOSS EpsilonGreedy Softmax Thompson Uniform PFMB Duels DuelElimination",
    "bernoulli": "KLUCB FMB NetFlowUCB",
}


def _environment(library: Path, cache: str) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(library), "NUMBA_CACHE_DIR": cache}


def _python(library: Path, cache: str, script: str) -> list[float]:
    """The numbers that `script` prints, when it has this `fmb` and this cache for numba."""
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, env=_environment(library, cache), cwd=cache)
    return [float(number) for number in printed.split()]


def _simulations(bed: str, policy: str, runs: int = 0, horizon: int = 0, turns: int = 0) -> str:
    return _SIMULATIONS.format(bed=bed, policy=policy, runs=runs, horizon=horizon, turns=turns)


@contextmanager
def _both_versions() -> Iterator[list[tuple[Path, str]]]:
    """This library and the release, each with an empty cache."""
    archive = subprocess.check_output(["git", "archive", "--format=zip", _RELEASE], cwd=_ROOT)
    with TemporaryDirectory() as old, TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(old)
        for library in (_ROOT, Path(old)):  # as installing does
            compileall.compile_dir(library / "fmb", quiet=1)
        yield [(_ROOT, ours), (Path(old), theirs)]


def compilation() -> Iterator[Row]:
    """Each policy's first simulation, with an empty cache and then in a second process."""
    for bed, policies in _FIRST_SIMULATIONS.items():
        for policy in policies.split():
            with TemporaryDirectory() as cache:
                cold, warm = (_python(_ROOT, cache, _simulations(bed, policy))[0] for _ in range(2))
            work = f"{policy}{', coins' * (bed == 'bernoulli')}, first simulation"
            yield Row(work, "empty cache", f"from the cache, {warm:.1f} s", cold, " s")


def against_release() -> Iterator[Row]:
    with _both_versions() as versions:
        for policy, runs, horizon, turns in [
            ("MOSS", 2000, 2000, 3),
            ("UCB1", 1, 100_000, 1),
            ("FMB", 500, 5000, 1),
            ("PFMB", 500, 5000, 1),
        ]:
            for version in versions:  # so that the peak is not the compiler's
                _python(*version, _simulations("gaussian", policy))
            script = _simulations("gaussian", policy, runs, horizon, turns)
            (_, ours, peak), (_, theirs, old_peak) = (_python(*each, script) for each in versions)
            work = f"{policy}, {runs:,} × {horizon:,}"
            yield Row(work, f"{ours:.2f} s", f"0.1.0, {theirs:.2f} s", ours / theirs, "× the cost")
            measured, against = f"{peak / 1e6:.0f} MB at peak", f"0.1.0, {old_peak / 1e6:.0f} MB"
            yield Row(work, measured, against, peak / old_peak, "× the memory")


def released_notebooks() -> Iterator[Row]:
    """The release's notebooks, unchanged, on each library in turn."""
    with _both_versions() as versions:
        paths = sorted(versions[1][0].glob("notebooks/*.ipynb"))
        costs = [[_notebook_seconds(path, *version) for version in versions] for path in paths]
    ours, theirs = map(sum, zip(*costs, strict=True))
    work = f"The {len(paths)} notebooks of 0.1.0, empty cache"
    yield Row(work, f"{ours:.0f} s", f"0.1.0, {theirs:.0f} s", ours / theirs, "× the cost")


def _notebook_seconds(path: Path, library: Path, cache: str) -> float:
    """The CPU time of a notebook's kernel, from its start, and of the kernel's children."""
    client, before = NotebookClient(nbformat.read(path, 4), timeout=None), _seconds_of_children()
    client.execute(env=_environment(library, cache), cwd=cache, stderr=subprocess.DEVNULL)
    return _seconds_of_children() - before


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
