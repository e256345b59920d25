"""The tables of an expression classifier's scores."""

from typing import Any

from au_pipeline.reporting.score_tables import Cell, Table, score_cell

_TRANSFER_ROWS = {
    "identity_branch": "The identity branch's people",
    "unseen_people": "Test people",
}


def mean_table(metrics: dict[str, Any]) -> Table:
    rows = [
        [Cell(title), *(score_cell(metrics["mean"], prefix + name) for name in ("accuracy", "mean_recall"))]
        for title, prefix in [("Baseline", "baseline_"), ("Model", "")]
    ]
    return Table(["", "Accuracy", "Mean recall"], rows)


def class_table(metrics: dict[str, Any]) -> Table:
    rows = [
        [Cell(name), Cell(f"{scores['frames']:,}"), score_cell(scores, "recall"), score_cell(scores, "precision")]
        for name, scores in metrics["per_class"].items()
    ]
    return Table(["Class", "Frames", "Recall", "Precision"], rows, strong=None)


def transfer_table(transfers: dict[str, Any]) -> Table:
    names = ["expression", "expression_on_real", "expression_chance", "person", "person_on_real", "person_chance"]
    rows = [
        [Cell(title), *(score_cell(transfers[source], name) for name in names)]
        for source, title in _TRANSFER_ROWS.items()
        if source in transfers
    ]
    beside = ["Unchanged pictures", "Chance"]
    return Table(["Faces of", "Expression carried over", *beside, "Person kept", *beside], rows, strong=None)
