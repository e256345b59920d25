"""``au-pipeline plot``: a table as a timeline or as an overlay on its video."""

from pathlib import Path

import click

from au_pipeline.commands.options import output_option
from au_pipeline.commands.values import PATH
from au_pipeline.errors import UserError


@click.command()
@click.argument("table", type=PATH)
@output_option("A .html file for a timeline, a .mp4 for an overlay video, or a .png or .jpg for an overlay picture.")
@click.option("--input", "name", metavar="NAME", help="Which input to show, if the table has several.")
@click.option("--video", metavar="FILE", type=PATH, help="Where the input is now, if it has moved.")
@click.option("--aus", metavar="LIST", help="Show only these AUs, such as 6,12.")
@click.option("--face", metavar="ID", type=int, help="Show only this face_id.")
def plot(table: Path, output: Path, name: str | None, video: Path | None, aus: str | None, face: int | None) -> None:
    """Draw a table from predict as a timeline, or over its video.

    The timeline is one file that needs no network and shows no faces.
    """
    from au_pipeline.inference.destinations import refuse_overwriting
    from au_pipeline.reporting.overlay import write_overlay_picture, write_overlay_video
    from au_pipeline.reporting.predictions import read_predictions
    from au_pipeline.reporting.timeline import write_timeline

    suffix = output.suffix.lower()
    if suffix not in (".html", ".mp4", ".png", ".jpg"):
        raise UserError(f"Cannot draw to {output}. Give a file name that ends in .html, .mp4, .png or .jpg.")
    predictions = read_predictions(table, name, aus, face)
    if suffix == ".html":
        refuse_overwriting(output, [table])
        write_timeline(predictions, output)
    else:
        source = predictions.source(video)
        refuse_overwriting(output, [table, source, *map(Path, predictions.all_inputs)])
        (write_overlay_video if suffix == ".mp4" else write_overlay_picture)(predictions, source, output)
    click.echo(f"Wrote {click.format_filename(output)}.")
