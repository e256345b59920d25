"""A comparison as Markdown, LaTeX or a page. Names of runs, corpora and classes stay text in each."""

import re
from collections.abc import Callable

from au_pipeline.evaluation.ranking import Ranking
from au_pipeline.reporting.comparison_tables import Section, comparison_section
from au_pipeline.reporting.score_tables import Cell
from au_pipeline.reporting.templating import render

_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, the line break before would take these for its options.
    "[": "{[}",
    "*": "{*}",
}


def as_markdown(rankings: list[Ranking]) -> str:
    return "\n".join(_markdown_section(comparison_section(ranking)) for ranking in rankings)


def as_latex(rankings: list[Ranking]) -> str:
    tables = (_latex_section(comparison_section(ranking)) for ranking in rankings)
    return "\n".join(["% Needs \\usepackage{booktabs,adjustbox}", *tables])


def as_page(rankings: list[Ranking]) -> str:
    from au_pipeline.reporting.plots import ranking_plot

    sections = [(comparison_section(ranking), ranking.gaps and ranking_plot(ranking)) for ranking in rankings]
    return render("comparison.html", title="Comparison of runs", sections=sections)


# By the file's suffix.
FORMATS: dict[str, Callable[[list[Ranking]], str]] = {"html": as_page, "md": as_markdown, "tex": as_latex}


def _markdown(text: str) -> str:
    """An underscore inside a word means nothing to Markdown."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _markdown_section(section: Section) -> str:
    def shown(cell: Cell, is_strong: bool) -> str:
        value = f"**{_markdown(cell.value)}**" if is_strong and cell.value else _markdown(cell.value)
        return f"{value} ({_markdown(cell.interval)})" if cell.interval else value

    table = section.table
    rows = [[shown(cell, table.is_strong(row)) for cell in row] for row in table.rows]
    lines = [f"| {' | '.join(row)} |" for row in [map(_markdown, table.header), ["---"] * len(table.header), *rows]]
    notes = [f"- {_markdown(note)}" for note in section.notes]
    return "\n".join([f"### {section.title}", "", _markdown(section.corpus), "", *lines, "", *notes, ""])


def _latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in " ".join(text.split()))


def _latex_numbers(text: str) -> str:
    """With a dash in a range, and a minus before a number."""
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", re.sub(r"(?<=\d)-(?=\d)", "--", _latex(text)))


def _latex_section(section: Section) -> str:
    def shown(cell: Cell, is_title: bool, is_strong: bool) -> str:
        value = _latex(cell.value) if is_title else _latex_numbers(cell.value)
        value = rf"\textbf{{{value}}}" if is_strong and value else value
        return rf"{value} {{\scriptsize ({_latex_numbers(cell.interval)})}}" if cell.interval else value

    table = section.table
    rows = [[shown(cell, cell is row[0], table.is_strong(row)) for cell in row] for row in table.rows]
    header, *body = (" & ".join(row) + r" \\" for row in [[_latex(title) for title in table.header], *rows])
    caption = _latex(" ".join([f"{section.title}.", section.corpus, *section.notes]))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption}}}",
        r"\smallskip",
        r"\begin{adjustbox}{max width=\linewidth}",
        rf"\begin{{tabular}}{{{'l' * len(table.header)}}}",
        *(r"\toprule", header, r"\midrule", *body[: table.strong], r"\midrule", *body[table.strong :], r"\bottomrule"),
        r"\end{tabular}",
        r"\end{adjustbox}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
