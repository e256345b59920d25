"""How often faces are found in a labelled set of pictures, and how near the head pose is. See docs/benchmarks.md."""

from pathlib import Path

import click
import numpy as np
import pandas as pd

from au_pipeline import Detector

_ANGLES = ["pitch", "yaw", "roll"]


@click.command()
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
def main(labels: Path) -> None:
    """LABELS is a CSV with a file column, and any of race, gender, and pitch, yaw and roll in radians."""
    rows = pd.read_csv(labels)
    table = Detector.load().detect([labels.parent / file for file in rows["file"]])
    largest = table.drop_duplicates("input", ignore_index=True)
    rows = rows.assign(found=largest["success"], half=np.where(rows.index % 2, "odd rows", "even rows"))
    click.echo(f"Found in {rows['found'].sum():,} of {len(rows):,}: {rows['found'].mean():.2%}")
    for group in rows.columns.intersection(["half", "race", "gender"]):
        click.echo(rows.groupby(group)["found"].agg(["mean", "size"]).round(3).to_string())
    if set(_ANGLES) <= set(rows):
        errors = (largest[_ANGLES] - np.degrees(rows[_ANGLES])).abs().mean()
        click.echo(f"Mean error in degrees:\n{errors.round(2).to_string()}")


if __name__ == "__main__":
    main()
