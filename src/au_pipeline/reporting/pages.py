"""Self-contained HTML pages: no script, and nothing fetched."""

from typing import Any

from au_pipeline.reporting import plots
from au_pipeline.reporting.map_sheet import MapExamples, maps_over_faces, maps_without_faces
from au_pipeline.reporting.templating import render
from au_pipeline.training.trained import Trained


def method_page(
    title: str, metrics: dict[str, Any], stages: dict[str, dict[str, Trained]], examples: MapExamples
) -> str:
    """A method's report. It shows faces only if they are rendered."""
    rendered = metrics["corpus"]["rendered"]
    return render(
        "method.html",
        title=title,
        metrics=metrics,
        f1_plot=au_plot(metrics),
        curves_plot=plots.curves_plot(stages),
        map_names=list(examples.maps),
        sheet=maps_over_faces(examples) if rendered else maps_without_faces(examples),
    )


def score_page(title: str, metrics: dict[str, Any]) -> str:
    return render("score.html", title=title, metrics=metrics, f1_plot=au_plot(metrics))


def au_plot(metrics: dict[str, Any]) -> bytes:
    return plots.f1_plot(metrics["per_au"] | {"Mean": metrics["mean"]}, metrics["corpus"]["rendered"])


def faces_page(title: str, examples: MapExamples) -> str:
    """The maps over the corpus's own faces."""
    return render("faces.html", title=title, map_names=list(examples.maps), sheet=maps_over_faces(examples))


def ablation_page(title: str, metrics: dict[str, Any], template: str, **more: Any) -> str:
    """An AU method's ablation, on a template that extends ablation.html."""
    means = {variant["title"].replace(" ", "\n", 1): variant["mean"] for variant in metrics["variants"].values()}
    return render(
        template,
        title=title,
        metrics=metrics,
        f1_plot=plots.f1_plot(means, metrics["corpus"]["rendered"]),
        **more,
    )
