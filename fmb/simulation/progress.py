"""A progress bar for long simulations, shown only where someone is watching."""

import os
import sys
import threading
from concurrent.futures import CancelledError

from tqdm import tqdm

SECONDS_BEFORE_SHOWING = 2.0


def progress_bar(pulls: int, label: str) -> tqdm:
    """A bar for a terminal or a live notebook. ``FMB_PROGRESS=0`` hides it, as the build does."""
    return tqdm(
        total=pulls,
        desc=label,
        unit=" pulls",
        unit_scale=True,
        leave=False,
        delay=SECONDS_BEFORE_SHOWING,
        disable=not _watched(),
    )


def _watched() -> bool:
    live = sys.stderr.isatty() or "ipykernel" in sys.modules
    return live and os.environ.get("FMB_PROGRESS") != "0"


class Progress:
    """A bar that threads share. Once it has closed, as on Ctrl-C, each stops at its next report."""

    def __init__(self, pulls: int, label: str) -> None:
        self._bar = progress_bar(pulls, label) if _watched() else None
        self._lock, self._closed = threading.Lock(), False

    def add(self, pulls: int) -> None:
        """Report more pulls."""
        with self._lock:
            if self._closed:
                raise CancelledError
            if self._bar is not None:
                self._bar.update(pulls)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._closed = True
            if self._bar is not None:
                self._bar.close()
