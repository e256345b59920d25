"""``au-pipeline predict``: videos and pictures to a table of action units."""

import sys
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from au_pipeline.commands.options import output_option, scoring_options, take_model_options
from au_pipeline.commands.values import PATH, file_or_time_range, seconds
from au_pipeline.commands.wording import counted
from au_pipeline.errors import UserError

if TYPE_CHECKING:
    from au_pipeline.inference.batch import Tally


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@output_option("A .csv or .parquet file for one table, or a folder for a table an input. A folder resumes.")
@scoring_options
@click.option("--smooth", metavar="SECONDS", type=seconds, default="0", help="Average scores over a window this long.")
@click.option(
    "--baseline",
    metavar="FILE|START-END",
    type=file_or_time_range,
    help="Correct for the person at rest: a saved baseline, a clip, or a time range of each input.",
)
@click.option("--landmarks", is_flag=True, help="Add the 68 landmarks, as x_0 to y_67.")
@click.option(
    "--format",
    type=click.Choice(["native", "openface", "pyfeat"]),
    default="native",
    help="Whose column names and conventions to write.",
)
@click.option("--parquet", is_flag=True, help="Fill the folder with Parquet tables instead of CSV.")
@click.option("--events", is_flag=True, help="Also write each AU's, expression's and blink's onset and offset.")
@click.option("--elan", is_flag=True, help="Also write the events as an ELAN file for each video.")
@click.option(
    "--shortest-event",
    metavar="SECONDS",
    type=seconds,
    default="0.1",
    show_default=True,
    help="Drop briefer events, except blinks.",
)
@click.option("--summary", is_flag=True, help="Also write a row of means and counts for each face of each input.")
@click.option("--thumbnails", is_flag=True, help="Also save a picture of each face, named by its face_id.")
@click.option("--scheduler", metavar="ADDRESS", help="Spread the files over a Dask cluster that shares this disk.")
def predict(inputs: tuple[Path, ...], output: Path, scheduler: str | None, **settings: Any) -> None:
    """Score the action units or expressions of every face in videos, pictures and folders.

    The table has a row for each face in each frame, and one with success 0 for a frame that has none.
    Folders are searched at any depth. Exits with 1 if some files could not be read; the rest are done.
    """
    from au_pipeline.inference.batch import predict_files
    from au_pipeline.inference.destinations import check_output, is_one_table
    from au_pipeline.inference.detector import Detector
    from au_pipeline.inference.inputs import media_files
    from au_pipeline.inference.options import Options
    from au_pipeline.inference.outputs import Outputs
    from au_pipeline.progress import console

    loading = take_model_options(settings)
    if scheduler == "":
        raise UserError("--scheduler is empty. Give a Dask scheduler's address, such as tcp://node1:8786.")
    if scheduler and loading["workers"] is not None:
        raise UserError("--workers counts this machine's cores, and --scheduler uses a cluster's. Give one of them.")
    outputs = Outputs(**{field.name: settings.pop(field.name) for field in fields(Outputs)})
    options, files = Options(**settings), media_files(inputs)
    check_output(output, [*inputs, *files])
    if outputs.parquet and is_one_table(output) and output.suffix.lower() != ".parquet":
        raise UserError(f"--parquet does not go with {output}. Name a .parquet file or a folder.")
    detector = Detector.load(**loading)
    aus, columns = detector.model.manifest.thresholds, detector.model.manifest.outputs
    if outputs.format == "openface" and aus and not any(f"{au}_intensity" in columns for au in aus):
        console.print("This model has not learned intensities, so the table has AU columns in _c and none in _r.")
    tally = predict_files(detector, list(inputs), files, output, options, outputs, scheduler)

    for failure in tally.failures:
        console.print(failure)
    if tally.done:
        click.echo(f"Wrote {click.format_filename(output)}: {_describe(tally, len(files))}.")
    else:
        console.print("No table was written, as no input could be read.")
    if tally.failures:
        sys.exit(1)


def _describe(tally: "Tally", files: int) -> str:
    frames = tally.total("frames")
    kept = f" ({tally.kept:,} done earlier)" if tally.kept else ""
    failed = f"; {len(tally.failures):,} failed" if tally.failures else ""
    return (
        f"{len(tally.done):,} of {counted(files, 'file')}{kept}, {counted(frames, 'frame')}, "
        f"{tally.total('frames_with_face') / frames:.1%} with a face{failed}"
    )
