"""Scoring files on a cluster. Workers write only in the run's scratch folder, so a lost one spoils no table."""

import io
import shutil
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from uuid import uuid4

from au_pipeline.bundle.model import OPEN_MODEL
from au_pipeline.cluster import Cluster
from au_pipeline.errors import UserError
from au_pipeline.inference.detector import Detector
from au_pipeline.inference.options import Options
from au_pipeline.inference.scoring import Scorer
from au_pipeline.inference.spool import Spool, score_file
from au_pipeline.media.kinds import is_picture
from au_pipeline.parallel import in_batches

_STILLS_A_JOB = 50


@dataclass(frozen=True)
class Parked:
    """A file's results, whose rows wait in a closed file. There may be more of these than a process can hold open."""

    spool: Spool
    rows: Path

    def open_as(self, file: Path) -> Spool:
        """The results under the name by which the user gave their file."""
        baseline = self.spool.baseline and replace(self.spool.baseline, source=str(file))
        return replace(self.spool, file=file, baseline=baseline, rows=self.rows.open("rb"))


@dataclass(frozen=True)
class _ModelOrder:
    """How a worker loads the same model. None stands for the open model, wherever the worker has it installed."""

    folders: tuple[Path | None, ...]
    all_outputs: bool
    gpu: bool
    digest: str


def score_on_cluster(
    scheduler: str, scorer: Scorer, files: list[Path], scratch: Path, thumbnails: bool
) -> Generator[tuple[Path, Parked | str], None, None]:
    """Each file with its results, or why it has none, as they finish."""
    model, scratch = scorer.model, scratch.absolute()
    jobs = in_batches(files, _STILLS_A_JOB, lambda file: not is_picture(file))
    folders = tuple(None if folder == OPEN_MODEL else folder.absolute() for folder in model.folders)
    order = _ModelOrder(folders, model.all_outputs, model.may_use_gpu, model.digest)
    work = partial(_score_files, order, scorer.options, scratch, thumbnails)
    cluster = Cluster(scheduler, [*filter(None, folders), *files], scratch)
    with closing(cluster.run(work, [[file.absolute() for file in job] for job in jobs])) as finished:
        for place, results in finished:
            yield from zip(jobs[place], results, strict=True)


def _score_files(
    order: _ModelOrder, options: Options, scratch: Path, thumbnails: bool, files: list[Path]
) -> list[Parked | str]:
    scorer = _detector(order).scorer(options)
    results = (score_file(scorer, file, scratch, thumbnails) for file in files)
    return [result if isinstance(result, str) else _park(result, scratch) for result in results]


def _park(spool: Spool, scratch: Path) -> Parked:
    path = scratch / uuid4().hex  # a job that is run twice writes two files
    with spool.rows, path.open("wb") as file:
        spool.rows.seek(0)
        shutil.copyfileobj(spool.rows, file)
    return Parked(replace(spool, rows=io.BytesIO()), path)


@lru_cache(maxsize=1)
def _detector(order: _ModelOrder) -> Detector:
    folders = [folder or OPEN_MODEL for folder in order.folders]
    detector = Detector.load(folders, workers=1, gpu=order.gpu, all_outputs=order.all_outputs)
    if detector.model.digest != order.digest:
        raise UserError(f"{folders[0]} is another model than the one that this run began with. Run again.")
    return detector
