"""Self-contained HTML pages: no script, and nothing fetched."""

from typing import Any

from au_pipeline.reporting import plots
from au_pipeline.reporting.templating import render
from au_pipeline.training.trained import Trained


def au_page(title: str, metrics: dict[str, Any], template: str, **more: Any) -> str:
    """A page that opens with the F1 of each AU."""
    f1_plot = plots.f1_plot(metrics["per_au"] | {"Mean": metrics["mean"]}, metrics["corpus"]["rendered"])
    return render(template, title=title, metrics=metrics, f1_plot=f1_plot, **more)


def method_page(
    title: str,
    metrics: dict[str, Any],
    stages: dict[str, dict[str, Trained]],
    template: str = "method.html",
    **more: Any,
) -> str:
    """An AU method's scores, and the learning curves of its stages by title. Its own template may add to them."""
    return au_page(title, metrics, template, curves_plot=plots.curves_plot(stages), **more)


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
