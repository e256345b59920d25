"""What a finished run left, wherever it is kept, and the names by which users pick runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from au_pipeline.errors import UserError
from au_pipeline.evaluation.tally import Tally
from au_pipeline.pipelines.run_names import DEFAULT_RUN

_MOST_LISTED = 12


@dataclass(frozen=True)
class Results:
    metrics: dict[str, Any]
    tally: Tally
    bundle: Path | None


@dataclass(frozen=True, order=True)
class Found:
    """A run that has not been read yet. ``place`` ends in its corpus, its run name and its method."""

    place: tuple[str, ...]
    read: Callable[[], Results] = field(compare=False)

    def __str__(self) -> str:
        return "/".join(self.place[-3:])


def pick(name: str, runs: Sequence[Found], where: str) -> Found:
    """The run called METHOD, RUN/METHOD or CORPUS/RUN/METHOD. Among one corpus's runs, METHOD means the default."""
    parts = PurePath(name).parts
    matches = [run for run in runs if run.place[-len(parts) :] == parts]
    if len({run.place[-3] for run in matches}) == 1:
        matches = [run for run in matches if run.place[-2] == DEFAULT_RUN] or matches
    if len(matches) > 1:
        raise UserError(f"Several runs are called {name}. Say which: {listed(matches)}.")
    if not matches:
        known = f"There are: {listed(runs)}." if runs else "Make one with `kedro run`."
        raise UserError(f"No finished run {where} is called {name}. {known}")
    return matches[0]


def listed(runs: Sequence[Found]) -> str:
    more = f" and {len(runs) - _MOST_LISTED} more" * (len(runs) > _MOST_LISTED)
    return ", ".join(sorted(map(str, runs))[:_MOST_LISTED]) + more


def short_names(runs: Sequence[Found]) -> list[str]:
    """As much of the end of each place as tells them all apart."""
    depth = 1
    while len({run.place[-depth:] for run in runs}) < len(set(runs)):
        depth += 1
    return ["/".join(run.place[-depth:]) for run in runs]
