"""One call from a video, a picture, a folder or a camera to action units and expressions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from au_pipeline.allocator import reuse_frame_memory
from au_pipeline.bundle.combined import Combined
from au_pipeline.bundle.model import OPEN_MODEL, Model
from au_pipeline.errors import UserError
from au_pipeline.faces.models import prepare_face_models
from au_pipeline.inference.arrow import as_data_frame, as_records, as_table
from au_pipeline.inference.baseline import Baseline
from au_pipeline.inference.inputs import media_files
from au_pipeline.inference.options import Options
from au_pipeline.inference.scheduling import map_sources
from au_pipeline.inference.scoring import Scorer
from au_pipeline.inference.sources import Source
from au_pipeline.media.live import Shot
from au_pipeline.parallel import usable_cores

if TYPE_CHECKING:
    import pandas as pd

Input = str | Path | np.ndarray


@dataclass(frozen=True)
class Result:
    """One frame. Each face is its row of the table, by column name."""

    frame: int
    timestamp: float
    picture: np.ndarray
    faces: list[dict[str, Any]]


class Detector:
    """Finds faces and scores their action units, expressions or both with model bundles.

    The methods take the attributes of :class:`~au_pipeline.inference.options.Options` as keywords.

    >>> faces = Detector.load().detect("interview.mp4", fps=10)  # doctest: +SKIP
    >>> smiling = faces[faces["AU12_present"] == 1]  # doctest: +SKIP
    """

    def __init__(self, model: Model, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise UserError(f"Cannot work with {workers} workers. Give a number from 1 up.")
        reuse_frame_memory()
        self.model = model
        self.workers = workers or usable_cores()

    @classmethod
    def load(
        cls,
        model: str | Path | Sequence[str | Path] | None = None,
        *,
        workers: int | None = None,
        gpu: bool = True,
        all_outputs: bool = False,
    ) -> "Detector":
        """Open the package's own model, or the bundle in the folder ``model``, or several.

        ``workers`` is how many cores to use, by default all. The bundle runs on a GPU if onnxruntime has one.
        ``all_outputs`` adds those that have not been shown to work on real faces. The face models are fetched
        on their first use.
        """
        folders = [model] if isinstance(model, str | Path) else model or [OPEN_MODEL]
        models = [Model(Path(folder).expanduser(), gpu=gpu, all_outputs=all_outputs) for folder in folders]
        detector = cls(models[0] if len(models) == 1 else Combined(models), workers)
        prepare_face_models()
        return detector

    def detect(
        self, path_or_array: Input | Sequence[Input], *, frame_rate: float = 30, **options: Any
    ) -> "pd.DataFrame":
        """A row for each face in each frame, and one with ``success`` 0 for a frame that has none.

        A path names a video, a picture, or a folder of them. An array of RGB bytes is one picture or, with
        four axes, a video at ``frame_rate``. A list holds several of these. An unreadable file raises.
        """
        scorer = self.scorer(Options(**options))
        columns, sources = scorer.columns, _sources(path_or_array, frame_rate)

        def score(source: Source, checkpoint: Callable[[], None]) -> np.ndarray:
            rows = bytearray()
            for frame in scorer.frames(source, lambda *_: checkpoint()):
                rows += frame.rows.tobytes()
            return np.frombuffer(rows).reshape(-1, len(columns.names))

        blocks = list(map_sources(score, list(sources.values()), self.workers))
        names = [name for name, block in zip(sources, blocks, strict=True) for _ in block]
        return as_data_frame(as_table(columns, names, np.concatenate(blocks)))

    def stream(
        self, source: Input | int | Iterable[Shot], *, frame_rate: float = 30, **options: Any
    ) -> Iterator[Result]:
        """Results as the frames come, two frames late, and up to half a second late during a blink.

        The source is a camera's number, a stream's address, a file, or an iterable of RGB arrays at
        ``frame_rate`` or of ``(seconds, array)`` pairs.
        """
        scorer, opened = self.scorer(Options(**options)), Source(source, frame_rate)
        columns = scorer.columns
        with closing(scorer.frames(opened, live=True)) as frames:
            for frame in frames:
                assert frame.picture is not None
                faces = as_records(columns, opened.name, frame.faces)
                yield Result(frame.index, frame.timestamp, frame.picture, faces)

    def baseline(self, path_or_array: Input, **options: Any) -> Baseline:
        """One person's scores at rest, to save or to pass as ``baseline``."""
        self._require_aus()
        return self.scorer(Options(**options)).measure_baseline(Source(path_or_array))

    def scorer(self, options: Options) -> Scorer:
        if options.baseline is not None:
            self._require_aus()
        return Scorer(self.model, options, self.workers).with_baseline()

    def _require_aus(self) -> None:
        if not self.model.manifest.thresholds:
            raise UserError(f"A baseline corrects AUs, and {self.model.folder} predicts none. Add a model that does.")


def _sources(given: Input | Sequence[Input], frame_rate: float) -> dict[str, Source]:
    """The sources by their names in the table."""
    if isinstance(given, np.ndarray):
        return {"array": Source(given, frame_rate)}
    sources: dict[str, Source] = {}
    for place, item in enumerate([given] if isinstance(given, str | Path) else given):
        if isinstance(item, np.ndarray):
            sources[f"array {place}"] = Source(item, frame_rate)
        else:
            sources |= {str(file): Source(file) for file in media_files([Path(item).expanduser()])}
    if not sources:
        raise UserError("There is nothing to detect faces in. Give at least one path or array.")
    return sources
