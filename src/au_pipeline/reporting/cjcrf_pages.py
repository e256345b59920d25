"""CJCRF's report, its ablation's, and its local page of faces."""

from typing import Any

from au_pipeline.evaluation.landmarks import ERROR
from au_pipeline.reporting import shape_plots
from au_pipeline.reporting.pages import ablation_page, method_page
from au_pipeline.reporting.score_tables import Cell, Table, score_cell
from au_pipeline.reporting.shape_examples import Constraint, FittedFaces
from au_pipeline.reporting.templating import render
from au_pipeline.training.trained import Trained

_CHOICES = {
    "shape_weight": "Shape weight",
    "au_weight": "AU weight",
    "shape_ridge": "Shape ridge",
    "au_ridge": "AU ridge",
}


def cjcrf_page(
    metrics: dict[str, Any],
    constraint: Constraint,
    faces: FittedFaces,
    constraints: dict[str, Trained],
    cascades: dict[str, Trained],
) -> str:
    """It shows faces only if they are rendered."""
    sections = _shape_sections(metrics, {"CJCRF": metrics["landmarks"]}, constraint, cascades)
    faces_plot = shape_plots.faces_plot(faces) if metrics["corpus"]["rendered"] else None
    return method_page("CJCRF", metrics, {"RBM": constraints}, "cjcrf.html", faces_plot=faces_plot, **sections)


def cjcrf_ablation_page(metrics: dict[str, Any], constraint: Constraint, validated: dict[str, Trained]) -> str:
    scores = {variant["title"]: variant["landmarks"] for variant in metrics["variants"].values()}
    sections = _shape_sections(metrics, scores, constraint, validated)
    return ablation_page("CJCRF ablation", metrics, "cjcrf_ablation.html", **sections)


def cjcrf_faces_page(faces: FittedFaces) -> str:
    return render("cjcrf_faces.html", title="CJCRF", faces_plot=shape_plots.faces_plot(faces))


def _shape_sections(
    metrics: dict[str, Any], scores: dict[str, Any], constraint: Constraint, cascades: dict[str, Trained]
) -> dict[str, Any]:
    stages = range(1, len(metrics["landmarks"]["per_stage"]))
    errors = [[Cell(name), *(score_cell(stage, ERROR) for stage in one["per_stage"])] for name, one in scores.items()]
    choices = [
        [Cell(fold), *(Cell(", ".join(f"{row[name]:g}" for row in cascade.curve[1:])) for name in _CHOICES)]
        for fold, cascade in cascades.items()
    ]
    return {
        "error_table": Table(["Error after", "Start", *(f"Stage {stage}" for stage in stages)], errors),
        "error_plot": shape_plots.error_plot(scores, metrics["corpus"]["rendered"]),
        "choice_table": Table(["Fold", *_CHOICES.values()], choices, strong=None),
        "au_shapes_plot": shape_plots.au_shapes_plot(constraint),
        "co_occurrence_plot": shape_plots.co_occurrence_plot(constraint),
    }
