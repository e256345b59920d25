"""Self-contained HTML pages: no script, and nothing fetched."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from au_pipeline.reporting import plots, score_tables
from au_pipeline.reporting.map_sheet import MapExamples, maps_over_faces, maps_without_faces
from au_pipeline.training.trained import Trained


def _render(template: str, **values: Any) -> str:
    pages = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"base64": lambda data: b64encode(data).decode(), "au_title": score_tables.au_title}
    pages.globals["tables"] = score_tables
    return pages.get_template(template).render(values)


def method_page(
    title: str, metrics: dict[str, Any], stages: dict[str, dict[str, Trained]], examples: MapExamples
) -> str:
    """A method's report. It shows faces only if they are rendered."""
    rendered = metrics["corpus"]["rendered"]
    return _render(
        "method.html",
        title=title,
        metrics=metrics,
        f1_plot=plots.f1_plot(metrics["per_au"] | {"Mean": metrics["mean"]}, rendered),
        curves_plot=plots.curves_plot(stages),
        map_names=list(examples.maps),
        sheet=maps_over_faces(examples) if rendered else maps_without_faces(examples),
    )


def faces_page(title: str, examples: MapExamples) -> str:
    """The maps over the corpus's own faces."""
    return _render("faces.html", title=title, map_names=list(examples.maps), sheet=maps_over_faces(examples))


def ablation_page(title: str, metrics: dict[str, Any]) -> str:
    means = {variant["title"].replace(" ", "\n", 1): variant["mean"] for variant in metrics["variants"].values()}
    return _render(
        "ablation.html",
        title=title,
        metrics=metrics,
        f1_plot=plots.f1_plot(means, metrics["corpus"]["rendered"]),
    )
