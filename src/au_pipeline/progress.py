"""Progress bars with the time left, which become occasional lines in a log file."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from rich import progress
from rich.console import Console

T = TypeVar("T")

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)

_SECONDS_BETWEEN_LINES = 30


class Bar:
    """One bar, which any thread may advance."""

    def __init__(self, display: progress.Progress) -> None:
        self._display = display
        (self._task,) = display.tasks
        self._last_line = time.monotonic()

    def advance(self) -> None:
        task = self._task
        self._display.advance(task.id)
        if not console.is_terminal and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            left = f", {timedelta(seconds=task.time_remaining)} left" if task.time_remaining else ""
            console.print(f"  {task.description}: {task.completed:.0f}/{task.total or '?'}{left}")

    def correct_total(self, change: int) -> None:
        """Mend a total that was an estimate."""
        self._task.total = (self._task.total or 0) + change
        self._display.update(self._task.id)


@contextmanager
def progress_bar(description: str, total: int | None, done: int = 0) -> Iterator[Bar]:
    """A bar that shows during the block. ``done`` of the ``total`` were finished earlier."""
    with progress.Progress(
        progress.TextColumn("  {task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        refresh_per_second=4,
    ) as display:
        display.add_task(description, total=total, completed=done)
        yield Bar(display)


def track(items: Iterable[T], description: str, total: int | None, done: int = 0) -> Iterator[T]:
    """Yield ``items`` under a progress bar."""
    with progress_bar(description, total, done) as bar:
        for item in items:
            yield item
            bar.advance()
