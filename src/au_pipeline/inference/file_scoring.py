"""Scoring many files under a progress bar, on this machine's threads or on a cluster."""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from au_pipeline.errors import UserError
from au_pipeline.inference.remote import Parked, score_on_cluster
from au_pipeline.inference.scheduling import map_sources
from au_pipeline.inference.scoring import Scorer
from au_pipeline.inference.sources import Source
from au_pipeline.inference.spool import Spool, score_file
from au_pipeline.media.kinds import is_picture
from au_pipeline.media.timing import estimate_video_frames
from au_pipeline.progress import progress_bar

OnFinish = Callable[[Spool], None]
_Results = Generator[Spool | str, None, None]


@dataclass(frozen=True)
class FileScoring:
    scorer: Scorer
    scratch: Path
    thumbnails: bool
    workers: int
    scheduler: str | None

    def results(self, files: list[Path], on_finish: OnFinish | None) -> _Results:
        """Each file's results, or why it has none.

        They come in order, unless there is an ``on_finish``, which gets each as soon as it is ready.
        """
        if files and self.scheduler:
            yield from self._on_cluster(self.scheduler, files, on_finish)
        elif files:
            yield from self._on_threads(files, on_finish)

    def _on_threads(self, files: list[Path], on_finish: OnFinish | None) -> _Results:
        expected = {file: self._expected_frames(file) for file in files}

        def score(source: Source, checkpoint: Callable[[], None]) -> Spool | str:
            file, frames = Path(source.name), 0

            def on_frame() -> None:
                nonlocal frames
                checkpoint()
                frames += 1
                bar.advance()

            result = score_file(self.scorer, file, self.scratch, self.thumbnails, on_frame)
            bar.correct_total(frames - expected[file])
            return _reported(result, on_finish)

        with progress_bar("Frames", sum(expected.values())) as bar:
            yield from map_sources(score, [Source(file) for file in files], self.workers)

    def _on_cluster(self, scheduler: str, files: list[Path], on_finish: OnFinish | None) -> _Results:
        awaited, ready = deque(files), dict[Path, Parked | str]()

        def take(file: Path) -> Spool | str:
            result = ready.pop(file)
            return _reported(result if isinstance(result, str) else result.open_as(file), on_finish)

        with (
            progress_bar("Files", len(files)) as bar,
            closing(score_on_cluster(scheduler, self.scorer, files, self.scratch, self.thumbnails)) as finished,
        ):
            for file, result in finished:
                ready[file] = result
                bar.advance()
                if on_finish:
                    yield take(file)
                while awaited and awaited[0] in ready:
                    yield take(awaited.popleft())

    def _expected_frames(self, file: Path) -> int:
        with suppress(UserError):  # reading the file will name the cause
            return 1 if is_picture(file) else estimate_video_frames(file, self.scorer.options.selection)
        return 0


def _reported(result: Spool | str, on_finish: OnFinish | None) -> Spool | str:
    if on_finish and isinstance(result, Spool):
        on_finish(result)
    return result
