"""The rendered corpus: videos of each person and a label table, laid out like a user's own data."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from au_pipeline.assets import fetch_wheel_files
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column
from au_pipeline.files import atomic_path, fingerprint, source_fingerprint
from au_pipeline.parallel import map_jobs
from au_pipeline.rendering.head_files import HEAD_FILES
from au_pipeline.rendering.prototypes import draw_expressions
from au_pipeline.rendering.timeline import AUS, draw_coded_frames, draw_timeline

_RECORDS = ".rendered"


@dataclass(frozen=True)
class CorpusPlan:
    """What to render: of each person's ``frames``, ``uncoded_frames`` are left out of the table.

    With ``expression_frames``, a second video shows one expression a frame.
    """

    people: int
    frames: int
    uncoded_frames: int
    size: int
    seed: int
    expression_frames: int = 0

    def __post_init__(self) -> None:
        if self.people < 1 or not 0 <= self.uncoded_frames < self.frames:
            raise UserError(
                f"Cannot render {self.people} people with {self.frames} frames each, {self.uncoded_frames} "
                "of them uncoded. Ask for at least one person, and for more frames than uncoded ones."
            )
        if self.expression_frames < 0:
            raise UserError(f"Cannot render {self.expression_frames} frames of expressions. Ask for 0 or more.")
        if self.size < 32 or self.size % 2:
            raise UserError(f"Cannot render videos of {self.size} px. Choose an even size of 32 or more.")


@dataclass(frozen=True)
class _Video:
    """All that one person's videos depend on, and the files that they make."""

    folder: Path
    prefix: str
    index: int
    frames: int
    expression_frames: int
    size: int
    seed: int
    source: str

    @property
    def subject(self) -> str:
        return f"{self.prefix}{self.index:03d}"

    @property
    def record(self) -> Path:
        """The file of intensities. It is written last, so it also marks the video as finished."""
        settings = fingerprint(self.frames, self.expression_frames, self.size, self.seed, self.source)
        return self.folder / _RECORDS / self.subject / f"{settings}.npy"

    def rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(int(fingerprint(self.seed, self.prefix, self.index, purpose), 16))

    def is_finished(self) -> bool:
        names = _files(self.subject)[: 3 if self.expression_frames else 2]
        return self.record.is_file() and all((self.folder / name).is_file() for name in names)

    def expressions(self) -> tuple[list[str], np.ndarray]:
        return draw_expressions(self.rng("expressions"), self.expression_frames)


def render_corpus(plan: CorpusPlan, folder: Path, prefix: str, workers: int | None) -> Path:
    """Make ``folder`` hold the planned corpus, rendering only what is missing. Return its label table."""
    source = source_fingerprint(Path(__file__).parent)
    settings = (plan.frames, plan.expression_frames, plan.size, plan.seed, source)
    videos = [_Video(folder, prefix, index, *settings) for index in range(plan.people)]
    table = folder / "labels.csv"
    if missing := [video for video in videos if not video.is_finished()]:
        fetch_wheel_files(HEAD_FILES)
        table.unlink(missing_ok=True)  # an interrupted run must not leave old labels beside new videos
    _remove_all_but({video.subject for video in videos} - {video.subject for video in missing}, folder)
    map_jobs(_render, missing, "Rendering people", workers)

    text = _label_table(videos, plan.uncoded_frames).encode()
    if not table.is_file() or table.read_bytes() != text:
        with atomic_path(table) as draft:
            draft.write_bytes(text)
    return table


def _files(subject: str) -> tuple[str, str, str]:
    return f"videos/{subject}.mp4", f"landmarks/{subject}.npy", f"expressions/{subject}.mp4"


def _remove_all_but(subjects: set[str], folder: Path) -> None:
    """Only a subject with a folder of records was rendered here, so no other file is touched."""
    for records in (folder / _RECORDS).glob("*/"):
        if records.name not in subjects:
            for name in _files(records.name):
                (folder / name).unlink(missing_ok=True)
            shutil.rmtree(records)


def _render(video: _Video) -> None:
    from au_pipeline.rendering.video import cast, film  # numba is slow to import; a finished corpus needs none

    video.record.parent.mkdir(parents=True, exist_ok=True)
    levels = draw_timeline(video.rng("timeline"), video.frames, video.index)
    video_name, landmarks_name, expressions_name = _files(video.subject)
    rng = video.rng("person")
    actor = cast(rng)
    with atomic_path(video.folder / video_name) as draft:
        intensities, landmarks = film(rng, actor, levels, video.size, draft)
    if video.expression_frames:
        with atomic_path(video.folder / expressions_name) as draft:
            film(video.rng("second place"), actor, video.expressions()[1], video.size, draft)
    for path, array in ((video.folder / landmarks_name, landmarks), (video.record, intensities)):
        with atomic_path(path) as draft:
            np.save(draft, array)


def _label_table(videos: list[_Video], uncoded_frames: int) -> str:
    header = ["file", "subject", "frame", "landmarks", *map(au_column, AUS)]
    header += ["expression"] * bool(videos[0].expression_frames)
    rows: list[list[object]] = [[*header]]
    for video in videos:
        video_name, landmarks_name, expressions_name = _files(video.subject)
        intensities = np.load(video.record).tolist()
        for frame in draw_coded_frames(video.rng("coding"), video.frames, uncoded_frames):
            rows.append([video_name, video.subject, frame, landmarks_name, *intensities[frame]])
        for number, name in enumerate(video.expressions()[0]):
            rows.append([expressions_name, video.subject, number, "", *[""] * len(AUS), name])
    return "".join(",".join(map(str, row)) + "," * (len(header) - len(row)) + "\n" for row in rows)
