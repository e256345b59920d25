"""``au-pipeline baseline``: a person's scores at rest, saved for ``predict --baseline``."""

from pathlib import Path
from typing import Any

import click

from au_pipeline.commands.options import output_option, scoring_options, take_model_options
from au_pipeline.commands.values import PATH
from au_pipeline.commands.wording import counted
from au_pipeline.errors import UserError


@click.command()
@click.argument("clip", type=PATH)
@output_option("A .json file.")
@scoring_options
def baseline(clip: Path, output: Path, **options: Any) -> None:
    """Measure one person's neutral face, for predict --baseline.

    CLIP is a video or a picture of that person at rest. The baseline holds for this model only.
    """
    from au_pipeline.inference.destinations import refuse_overwriting
    from au_pipeline.inference.detector import Detector

    refuse_overwriting(output, [clip])
    if output.suffix.lower() != ".json":
        raise UserError(f"Cannot write a baseline to {output}. Give a file name that ends in .json.")
    detector = Detector.load(**take_model_options(options))
    measured = detector.baseline(clip, **options)
    measured.save(output)
    click.echo(f"Wrote {click.format_filename(output)}: the median of {counted(measured.frames, 'frame')}.")
