"""A ranking as one table, with a column a run, and the words that go with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from au_pipeline.evaluation.paired import SWAPS
from au_pipeline.evaluation.ranking import Ranking, Run
from au_pipeline.facs import au_title
from au_pipeline.reporting.papers import published_nearest, published_on
from au_pipeline.reporting.score_tables import SCORES, Cell, Table, corpus_line, fold_unit, score_cell

_EMPTY = Cell("")


@dataclass(frozen=True)
class Section:
    title: str
    corpus: str
    table: Table
    notes: list[str]


def comparison_section(ranking: Ranking) -> Section:
    title = "Expressions: recall and accuracy" if ranking.of_classes else "Action units: F1"
    # A user's table may list the demo's own videos, and then only one run knows what they are.
    metrics = max((run.metrics for run in ranking.runs), key=lambda metrics: metrics["corpus"]["rendered"])
    faces = ", on rendered faces" * metrics["corpus"]["rendered"]
    return Section(title + faces, corpus_line(metrics), _table(ranking), _notes(ranking))


def _table(ranking: Ranking) -> Table:
    runs, first = ranking.runs, ranking.runs[0].metrics
    corpus, mean = first["corpus"]["name"], first["mean"]
    papers = {run.method: paper for run in runs if (paper := published_on(run.method, corpus)) and paper.per_au}

    def row(title: str, baseline: Cell, cell: Callable[[Run], Cell]) -> list[Cell]:
        return [Cell(title), baseline, *map(cell, runs), *[_EMPTY] * len(papers)]

    def mean_row(title: str, score: str, baseline: Cell) -> list[Cell]:
        return row(title, baseline, lambda run: score_cell(run.metrics["mean"], score))

    if ranking.of_classes:
        rows = _class_rows(runs)
        main, second = (mean_row(SCORES[s], s, score_cell(mean, f"baseline_{s}")) for s in ("accuracy", "mean_recall"))
    else:
        rows = [_au_row(au, runs) + [_number(p.per_au.get(au)) for p in papers.values()] for au in first["per_au"]]
        main, second = (
            mean_row("Mean F1", "f1", score_cell(mean, "baseline_f1")),
            mean_row("Mean AUC", "auc", _number(0.5)),
        )
        main[2 + len(runs) :] = [_number(paper.mean) for paper in papers.values()]
    gaps: dict[str, Any] = ranking.gaps
    further = [
        row("Below the best by", _EMPTY, lambda run: score_cell(gaps[run.name], "gap") if run.name in gaps else _EMPTY),
        row("Paired test, p", _EMPTY, lambda run: _p_cell(gaps[run.name]["p"]) if run.name in gaps else _EMPTY),
        second,
        row("Size, MB", _EMPTY, lambda run: _number(run.megabytes, 1)),
        row("Time a face, ms", _EMPTY, lambda run: _number(run.milliseconds, 2)),
        row("Its paper's own score", _EMPTY, lambda run: _paper_cell(run.method, corpus)),
    ]
    header = ["", "Baseline", *(run.name for run in runs), *(f"{method}'s paper" for method in papers)]
    return Table(header, [*rows, main, *(cells for cells in further if set(cells[1:]) != {_EMPTY})], strong=len(rows))


def _au_row(au: str, runs: list[Run]) -> list[Cell]:
    scores = [run.metrics["per_au"][au] for run in runs]
    return [Cell(au_title(au)), score_cell(scores[0], "baseline_f1"), *(score_cell(one, "f1") for one in scores)]


def _class_rows(runs: list[Run]) -> list[list[Cell]]:
    """A model may also name classes that no test frame has."""
    return [
        [Cell(name), _EMPTY, *(score_cell(run.metrics["per_class"][name], "recall") for run in runs)]
        for name, scores in runs[0].metrics["per_class"].items()
        if scores["frames"]
    ]


def _number(value: float | None, places: int = 3) -> Cell:
    return _EMPTY if value is None else Cell(f"{value:.{places}f}")


def _p_cell(p: float | None) -> Cell:
    return Cell("n/a" if p is None else f"{p:.3f}" if p >= 0.001 else "<0.001")


def _paper_cell(method: str, corpus: str) -> Cell:
    paper = published_nearest(method, corpus)
    return Cell(f"{paper.mean:.3f}", f"on {paper.corpus}") if paper else _EMPTY


def _notes(ranking: Ranking) -> list[str]:
    runs, unit = ranking.runs, fold_unit(ranking.runs[0].metrics)
    units = "people" if unit == "person" else f"{unit}s"
    baseline = "always names the commonest class" if ranking.of_classes else "calls every AU present"
    notes = {
        f"Ranges are 95% intervals over {units}, and leave out variation between seeds. The baseline {baseline}.": True,
        f"Differences are paired by {unit}. The test swaps the two runs' answers for random {units}, in up to "
        f"{SWAPS:,} ways. Its p is two-sided, and multiplied by the number of pairs of runs.": ranking.gaps,
        f"Folds are by {unit}, so the same people may be in training and test.": unit != "person",
        "The runs have the same test frames, in different folds.": len({str(run.metrics["folds"]) for run in runs}) > 1,
        "Time is the model's alone, on one core of this machine, without finding or cropping the face.": any(
            run.milliseconds for run in runs
        ),
        "A paper's scores are its authors', under their protocol. They are not reproduced here, and are not "
        "ranked.": any(published_nearest(run.method, "") for run in runs),
    }
    return [note for note, applies in notes.items() if applies]
