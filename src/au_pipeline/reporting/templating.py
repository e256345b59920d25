"""Filling the pages' templates. Whatever is put in is escaped."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from au_pipeline.facs import au_title
from au_pipeline.reporting import score_tables


def render(template: str, **values: Any) -> str:
    pages = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"base64": lambda data: b64encode(data).decode(), "au_title": au_title}
    pages.globals["tables"] = score_tables
    return pages.get_template(template).render(values)
