"""From one input's faces to its finished rows."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from au_pipeline.bundle.model import FaceView, Model
from au_pipeline.errors import UserError
from au_pipeline.faces.face import Face
from au_pipeline.inference.baseline import Baseline, above_rest
from au_pipeline.inference.blinks import with_blinks
from au_pipeline.inference.columns import Columns, Scored
from au_pipeline.inference.options import Options
from au_pipeline.inference.smoothing import smoothed
from au_pipeline.inference.sources import Source
from au_pipeline.inference.views import Viewer
from au_pipeline.media.video import Frame

# Cutting a run of crops and then scoring them keeps each step in the processor's cache. A larger batch falls out of it.
_ROWS_A_RUN = 16
_FACES_A_BATCH = 2

# Is shown every frame with its chosen faces, before they are scored.
Watcher = Callable[[Frame, list[Face]], None]


@dataclass(frozen=True)
class Scorer:
    """A model with the user's options. It keeps nothing from one input to the next, so threads may share it."""

    model: Model
    options: Options
    cores: int = 1

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.model.manifest.outputs, self.model.manifest.thresholds, self.options.landmarks)

    def frames(self, source: Source, watch: Watcher | None = None, live: bool = False) -> Generator[Scored, None, None]:
        """The rows of an input, a frame at a time. With ``live``, each comes as soon as it can, with its picture."""
        columns, baseline = self.columns, self.with_baseline(source).options.baseline
        with closing(source.faces(self.options, self.cores)) as found:
            frames = self._measured(found, watch, live)
            if not source.is_still:
                frames = with_blinks(frames)
            if self.options.smooth:
                frames = smoothed(frames, columns.outputs, self.options.smooth)
            for frame in frames:
                if isinstance(baseline, Baseline):
                    _refuse_company(frame, source)
                    levels = np.array([baseline.levels[au] for au in columns.aus])
                    frame.rows[:, columns.au_places] = above_rest(frame.rows[:, columns.au_places], levels)
                columns.mark_presence(frame.faces)
                yield frame

    def with_baseline(self, source: Source | None = None) -> "Scorer":
        """The same, with a named baseline read or measured. A time range is measured once ``source`` is given."""
        if (baseline := self.options.baseline) is None:
            return self
        if isinstance(baseline, str | Path):
            path = Path(baseline).expanduser()
            if path.suffix.lower() == ".json":
                baseline = Baseline.load(path)
            else:  # a clip of its own, to which this input's times, ids and places do not apply
                baseline = replace(self, options=Options(fps=self.options.fps)).measure_baseline(Source(path))
        elif isinstance(baseline, tuple) and source:
            if not source.is_file or source.is_still:
                raise UserError(f"Cannot take a baseline from a time range of {source.name}: it is not a video file.")
            start, end = baseline
            # Ids count from the first frame read, so a face that is picked by id is followed from the same one.
            first = start if self.options.face is None else min(start, self.options.start)
            at_rest = replace(self, options=replace(self.options, start=first, end=end))
            baseline = at_rest.measure_baseline(source, since=start)
        if isinstance(baseline, Baseline) and (
            baseline.model != self.model.digest or set(baseline.levels) != set(self.columns.aus)
        ):
            raise UserError(f"The baseline from {baseline.source} was made with another model. Measure it again.")
        return replace(self, options=replace(self.options, baseline=baseline))

    def measure_baseline(self, source: Source, since: float = 0) -> Baseline:
        """The median scores of the one person in the selected frames."""
        columns, scores = self.columns, []
        with closing(replace(self, options=replace(self.options, baseline=None, smooth=0)).frames(source)) as frames:
            for frame in frames:
                if frame.timestamp >= since:
                    _refuse_company(frame, source)
                    scores += list(frame.faces[:, columns.au_places])
        if not scores:
            raise UserError(f"Cannot take a baseline from {source.name}: it shows no face there. Choose other frames.")
        levels = dict(zip(columns.aus, np.median(scores, axis=0).tolist(), strict=True))
        return Baseline(levels, self.model.digest, source.name, len(scores))

    def _measured(
        self, found: Iterable[tuple[Frame, list[Face]]], watch: Watcher | None, live: bool
    ) -> Iterator[Scored]:
        """One input's faces reach the model in order, in runs of frames whose rows hold their times and ids."""
        frames: list[Scored] = []
        viewer, views = Viewer(self.model.recipes), list[FaceView]()
        for frame, all_faces in found:
            faces = self.options.pick(all_faces)
            if watch:
                watch(frame, faces)
            frames.append(
                Scored(frame.index, frame.timestamp, self.columns.rows(frame, faces), frame.picture if live else None)
            )
            views += viewer.views(frame, faces)
            if live or sum(len(waiting.rows) for waiting in frames) >= _ROWS_A_RUN:
                yield from self._predicted(frames, views)
                frames, views = [], []
        yield from self._predicted(frames, views)

    def _predicted(self, frames: list[Scored], views: list[FaceView]) -> list[Scored]:
        rows = [row for frame in frames for row in frame.faces]
        for first in range(0, len(rows), _FACES_A_BATCH):
            batch = slice(first, first + _FACES_A_BATCH)
            for row, values in zip(rows[batch], self.model.predict(views[batch]), strict=True):
                row[self.columns.outputs] = values
        return frames


def _refuse_company(frame: Scored, source: Source) -> None:
    if len(frame.rows) > 1:
        raise UserError(
            f"{source.name} shows {len(frame.rows)} faces in frame {frame.index}, and a baseline is one person's. "
            "Pick that person with --face or --region."
        )
