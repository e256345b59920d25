"""Runs in the order of their scores, each tested against the best."""

from dataclasses import dataclass
from math import comb
from typing import Any

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.errors import UserError
from au_pipeline.evaluation.bootstrap import summarise
from au_pipeline.evaluation.paired import paired_p_value, resampled_gain
from au_pipeline.evaluation.tally import Tally

_SEED = 0


@dataclass(frozen=True)
class Run:
    """A finished run, with the contents of its metrics.json. One that kept no model has no size or speed."""

    name: str
    method: str
    metrics: dict[str, Any]
    tally: Tally
    megabytes: float | None = None
    milliseconds: float | None = None


@dataclass(frozen=True)
class Ranking:
    """Runs of one kind, best first. ``gaps`` has each later run's ``gap`` below the best, its interval, and ``p``."""

    runs: list[Run]
    gaps: dict[str, dict[str, Any]]

    @property
    def of_classes(self) -> bool:
        return _of_classes(self.runs[0])


def rank(runs: list[Run]) -> list[Ranking]:
    """The AU detectors and, apart from them, the expression classifiers."""
    kinds = [[run for run in runs if _of_classes(run) == of_classes] for of_classes in (False, True)]
    return [_rank_kind(kind) for kind in kinds if kind]


def _of_classes(run: Run) -> bool:
    return run.tally.outputs == [EXPRESSION]


def _rank_kind(runs: list[Run]) -> Ranking:
    for run in runs[1:]:
        if difference := _difference(runs[0], run):
            raise UserError(
                f"Cannot rank {runs[0].name} against {run.name}: {difference}. Name only runs that have the same "
                "test people and labels. `kedro run --pipeline=score` tests a model on another corpus."
            )
    best, *others = sorted(runs, key=lambda run: (-run.tally.score, run.name))
    # Any two runs could have been the best and another, so p is corrected for every pair.
    pairs, gaps = comb(len(runs), 2), {}
    for run in others:
        p = paired_p_value(run.tally, best.tally, _SEED)
        gaps[run.name] = summarise({"gap": resampled_gain(best.tally, run.tally, _SEED)}) | {
            "p": p and min(1, p * pairs)
        }
    return Ranking([best, *others], gaps)


def _difference(one: Run, other: Run) -> str | None:
    def lone(first: list[str], second: list[str]) -> str:
        item = min({*first} ^ {*second})
        return f"{item} only in {one.name if item in first else other.name}"

    first, second = one.tally, other.tally
    if first.people != second.people:
        counts = f"{len(first.people):,} and {len(second.people):,}"
        return f"their test people differ ({counts}, with {lone(first.people, second.people)})"
    if first.outputs != second.outputs:
        return f"their AUs differ, with {lone(first.outputs, second.outputs)}"
    return "their test frames or labels differ" if first.labels != second.labels else None
