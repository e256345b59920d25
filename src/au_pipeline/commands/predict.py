"""``au-pipeline predict``: videos and pictures to a table of action units."""

import sys
from pathlib import Path

import click

_PATH = click.Path(path_type=Path, readable=False)  # an unreadable input fails alone, not the whole call


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", metavar="OUT", required=True, type=_PATH, help="A .csv or .parquet file.")
@click.option("--model", metavar="DIR", type=_PATH, help="The model folder that a training run prints.")
@click.option("--landmarks", is_flag=True, help="Add the 68 landmarks, as x_0 to y_67.")
def predict(inputs: tuple[Path, ...], output: Path, model: Path | None, landmarks: bool) -> None:
    """Score the action units of every face in videos, pictures and folders.

    The table has a row for each face in each frame, and one with success 0 for a frame that has none.
    Folders are searched at any depth. Exits with 1 if some files could not be read; the rest are done.
    """
    from au_pipeline.inference.batch import predict_files
    from au_pipeline.inference.detector import Detector
    from au_pipeline.inference.inputs import media_files
    from au_pipeline.inference.writers import check_output
    from au_pipeline.progress import console

    files = media_files(inputs)
    check_output(output, [*inputs, *files])
    summary = predict_files(Detector.load(model), files, output, landmarks)

    for failure in summary.failures:
        console.print(failure)
    if summary.files:
        share = summary.frames_with_face / summary.frames
        click.echo(
            f"Wrote {click.format_filename(output)}: {summary.files:,} of {_counted(len(files), 'file')}, "
            f"{_counted(summary.frames, 'frame')}, {share:.1%} with a face."
        )
    else:
        console.print("No table was written, as no input could be read.")
    if summary.failures:
        sys.exit(1)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
