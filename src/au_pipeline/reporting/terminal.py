"""The scores that end a run."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from au_pipeline.reporting.score_tables import au_table, corpus_line, variant_table


def print_scores(metrics: dict[str, Any], screen: Console) -> None:
    scores = variant_table(metrics) if "variants" in metrics else au_table(metrics)
    table = Table(*scores.header, box=box.SIMPLE_HEAD)
    for row in scores.rows:
        cells = (Text.assemble(cell.value, (f" {cell.interval}".rstrip(), "dim")) for cell in row)
        table.add_row(*cells, style="bold" if row is scores.rows[-1] else None)
    screen.print(f"\n{corpus_line(metrics)}", table)
    screen.print("Ranges are 95% intervals over people. The baseline calls every AU present.")
    screen.print(*metrics["notes"], "", sep="\n", soft_wrap=True)
