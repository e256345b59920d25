"""The tables of scores, as text cells that the terminal and the pages both show."""

from dataclasses import dataclass
from typing import Any

from au_pipeline.facs import au_title

SCORES = {
    "f1": "F1",
    "f1_at_half": "F1 at 0.5",
    "auc": "AUC",
    "baseline_f1": "Baseline F1",
    "accuracy": "Accuracy",
    "mean_recall": "Mean recall",
    "baseline_accuracy": "Baseline accuracy",
}


@dataclass(frozen=True)
class Cell:
    value: str
    interval: str = ""


@dataclass(frozen=True)
class Table:
    """``strong`` is the place of the row that matters most."""

    header: list[str]
    rows: list[list[Cell]]
    strong: int | None = -1

    def is_strong(self, row: list[Cell]) -> bool:
        return self.strong is not None and row is self.rows[self.strong]


def score_cell(scores: dict[str, Any], name: str) -> Cell:
    if scores[name] is None:
        return Cell("n/a")
    ends = [f"{end:z.3f}" for end in scores.get(f"{name}_interval") or []]
    return Cell(f"{scores[name]:z.3f}", (" to " if ends and ends[0].startswith("-") else "-").join(ends))


def fold_unit(metrics: dict[str, Any]) -> str:
    """What folds divide and intervals resample."""
    return metrics.get("folds_by", "person" if metrics["corpus"]["has_subjects"] else "file")


def corpus_line(metrics: dict[str, Any]) -> str:
    corpus, folds, unit = metrics["corpus"], metrics["folds"], fold_unit(metrics)
    split = f"{len(folds)} folds by {unit}"
    if len(folds) == 1:
        split = f"tested on {len(folds[0]['test']):,} of those {'people' if unit == 'person' else unit + 's'}"
    return (
        f"Corpus {corpus['name']}, {'rendered' if corpus['rendered'] else 'real'} faces: {corpus['people']:,} "
        f"{'people' if corpus['has_subjects'] else 'distinct files'}, {corpus['coded_frames']:,} coded frames, "
        f"{split}."
    )


def au_table(metrics: dict[str, Any]) -> Table:
    names = ["f1", "f1_at_half", "auc", "baseline_f1"]
    named = {au_title(au): scores for au, scores in metrics["per_au"].items()} | {"Mean": metrics["mean"]}
    rows = [[Cell(title), *(score_cell(scores, name) for name in names)] for title, scores in named.items()]
    return Table(["AU", *(SCORES[name] for name in names)], rows)


def group_table(metrics: dict[str, Any]) -> Table:
    groups = {f"{name}: {value}": g for name, values in metrics["per_group"].items() for value, g in values.items()}
    first = next(iter(metrics["per_group"].values())).values()
    people = len({person for fold in metrics["folds"] for person in fold["test"]})
    groups["Everyone"] = {"people": people, "frames": sum(group["frames"] for group in first), "mean": metrics["mean"]}
    names = ["accuracy", "mean_recall", "baseline_accuracy"] if "per_class" in metrics else ["f1", "auc", "baseline_f1"]
    rows = [
        [Cell(title), Cell(f"{g['people']:,}"), Cell(f"{g['frames']:,}"), *(score_cell(g["mean"], n) for n in names)]
        for title, g in groups.items()
    ]
    return Table(["Group", "People", "Frames", *(SCORES[name] for name in names)], rows)


def variant_table(metrics: dict[str, Any]) -> Table:
    """An ablation. Each of its ``variant_columns`` has a ``title``, a ``score`` and, for the top row, a ``baseline``.

    A variant's ``mean`` holds its scores.
    """
    columns = metrics["variant_columns"]
    baselines = [Cell("") if c["baseline"] is None else score_cell(c, "baseline") for c in columns]
    rows = [
        [Cell(variant["title"]), *(score_cell(variant["mean"], column["score"]) for column in columns)]
        for variant in metrics["variants"].values()
    ]
    return Table(["Variant", *(column["title"] for column in columns)], [[Cell("Baseline"), *baselines], *rows])


def variant_column(title: str, score: str, baseline: float | None = None) -> dict[str, Any]:
    return {"title": title, "score": score, "baseline": baseline}


def first_variant_columns(mean: dict[str, Any]) -> list[dict[str, Any]]:
    """The columns that every ablation starts with."""
    if "accuracy" in mean:
        return [variant_column(SCORES[name], name, mean[f"baseline_{name}"]) for name in ("accuracy", "mean_recall")]
    baselines = {"f1": mean["baseline_f1"], "f1_at_half": None, "auc": 0.5}
    return [variant_column(SCORES[score], score, baseline) for score, baseline in baselines.items()]


def variant_au_table(metrics: dict[str, Any]) -> Table:
    variants = metrics["variants"].values()
    rows = [
        [
            Cell(au_title(au)),
            score_cell(scores, "baseline_f1"),
            *(score_cell(v["per_au"][au], "f1") for v in variants),
        ]
        for au, scores in metrics["per_au"].items()
    ]
    rows.append(
        [
            Cell("Mean"),
            score_cell(metrics["mean"], "baseline_f1"),
            *(score_cell(v["mean"], "f1") for v in variants),
        ]
    )
    return Table(["AU", "Baseline", *(variant["title"] for variant in variants)], rows)
