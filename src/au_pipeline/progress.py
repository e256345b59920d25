"""Progress bars with the time left, which become occasional lines in a log file."""

import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

from rich import progress
from rich.console import Console

T = TypeVar("T")

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)

_SECONDS_BETWEEN_LINES = 30


def track(items: Iterable[T], description: str, total: int | None, done: int = 0) -> Iterator[T]:
    """Yield ``items`` under a progress bar. ``done`` of the ``total`` were finished earlier."""
    bar = progress.Progress(
        progress.TextColumn("  {task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
    )
    last_line = time.monotonic()
    with bar:
        task_id = bar.add_task(description, total=total, completed=done)
        task = bar.tasks[0]
        for item in items:
            yield item
            bar.advance(task_id)
            if not console.is_terminal and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                left = f", {timedelta(seconds=task.time_remaining)} left" if task.time_remaining else ""
                console.print(f"  {description}: {task.completed:.0f}/{total or '?'}{left}")
