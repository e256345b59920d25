"""PIAP-DF's report, and its local page of faces."""

from typing import Any

from au_pipeline.reporting.map_sheet import MapExamples, maps_over_faces, maps_without_faces
from au_pipeline.reporting.pages import method_page
from au_pipeline.reporting.templating import render
from au_pipeline.training.trained import Trained


def piap_pages(
    title: str, metrics: dict[str, Any], stages: dict[str, dict[str, Trained]], examples: MapExamples
) -> tuple[str, str]:
    """The report shows faces only if they are rendered."""
    names, over_faces = list(examples.maps), maps_over_faces(examples)
    sheet = over_faces if metrics["corpus"]["rendered"] else maps_without_faces(examples)
    report = method_page(title, metrics, stages, "piap_df.html", map_names=names, sheet=sheet)
    return report, render("piap_df_faces.html", title=title, map_names=names, sheet=over_faces)
