"""Tables in the terminal, and the scores that end a run."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from au_pipeline.evaluation.ranking import Ranking
from au_pipeline.reporting.comparison_tables import comparison_section
from au_pipeline.reporting.expression_tables import class_table, mean_table
from au_pipeline.reporting.score_tables import Table, au_table, corpus_line, group_table, variant_table


def table_screen() -> Console:
    """Cells are folded to fit a window, and never in a file."""
    width = None if Console().is_terminal else 10_000
    return Console(highlight=False, markup=False, emoji=False, width=width)


def print_table(table: Table, screen: Console) -> None:
    shown = RichTable(*(Column(Text(title), overflow="fold") for title in table.header), box=box.SIMPLE_HEAD)
    for row in table.rows:
        cells = (Text.assemble(cell.value, (f" {cell.interval}".rstrip(), "dim")) for cell in row)
        shown.add_row(*cells, style="bold" if table.is_strong(row) else None)
    screen.print(shown)


def print_scores(metrics: dict[str, Any], screen: Console) -> None:
    screen.print(f"\n{corpus_line(metrics)}")
    of_classes = "per_class" in metrics
    if "variants" in metrics:
        print_table(variant_table(metrics), screen)
    elif of_classes:
        print_table(class_table(metrics), screen)
        print_table(mean_table(metrics), screen)
    else:
        print_table(au_table(metrics), screen)
    if metrics["per_group"]:
        print_table(group_table(metrics), screen)
    baseline = "always names the commonest class" if of_classes else "calls every AU present"
    screen.print(f"Ranges are 95% intervals over people. The baseline {baseline}.")
    screen.print(*metrics["notes"], "", sep="\n", soft_wrap=True)


def print_comparison(rankings: list[Ranking], screen: Console) -> None:
    for section in map(comparison_section, rankings):
        screen.print(f"\n{section.title}", style="bold")
        screen.print(section.corpus, soft_wrap=True)
        print_table(section.table, screen)
        screen.print(*section.notes, sep="\n", soft_wrap=True)
    screen.print()
