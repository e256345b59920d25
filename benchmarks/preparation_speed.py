"""Preparation beside bare decoding and landmarks: `python benchmarks/preparation_speed.py bp4d|disfa FRAMES...`.

Rendered people are enlarged into the corpus's layout and picture size. For each number of frames a video, the whole
`kedro run --pipeline=prepare`, start-up included, is timed beside a process that only decodes and tracks the same
frames on the same cores. Memory is the peak sum over all of the run's processes.
"""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from meter import kedro_run, measure, workspace

from au_pipeline.corpora.frame_table import SCENE
from au_pipeline.parallel import map_jobs
from au_pipeline.preparation.extraction import Source
from au_pipeline.preparation.sightings import sight_faces

PEOPLE = {"bp4d": ["F001", "F003", "F004", "M001"], "disfa": ["SN001", "SN006", "SN003", "SN002"]}
SIZES = {"bp4d": (1040, 1392, 1200), "disfa": (1024, 768, 600)}  # width, height, and the side of the rendered frame


def enlarged(video: Path, width: int, height: int, side: int) -> list[np.ndarray]:
    """The video forwards and backwards, so that it can be looped, with a camera's noise."""
    from au_pipeline.media.frames import read_frames

    move = np.array([[side / 224, 0, (width - side) / 2], [0, side / 224, (height - side) / 2]])
    noise = np.random.default_rng(0).integers(0, 5, (height, width, 3), np.uint8)
    pictures = [cv2.add(cv2.warpAffine(frame.picture, move, (width, height)), noise) for frame in read_frames(video)]
    return pictures + pictures[::-1]


def write_bp4d(root: Path, subject: str, loop: list[np.ndarray], frames: int) -> str:
    (folder := root / subject / "T1").mkdir(parents=True)
    files = [cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() for picture in loop]
    for frame in range(frames):
        (folder / f"{frame}.jpg").write_bytes(files[frame % len(files)])
    (root / "AUCoding").mkdir(exist_ok=True)
    (root / f"AUCoding/{subject}_T1.csv").write_text("0,12\n" + "".join(f"{n},{n % 2}\n" for n in range(frames)))
    return f"{folder}/"


def write_disfa(root: Path, subject: str, loop: list[np.ndarray], frames: int) -> str:
    import av

    with av.open(str(path := root / f"LeftVideo{subject}_comp.avi"), "w") as video:
        stream = video.add_stream("mpeg4", 20, width=loop[0].shape[1], height=loop[0].shape[0], bit_rate=8_000_000)
        planes = [av.VideoFrame.from_ndarray(picture).reformat(format="yuv420p") for picture in loop]
        for frame in range(frames):
            planes[frame % len(planes)].pts = frame
            video.mux(stream.encode(planes[frame % len(planes)]))
        video.mux(stream.encode())
    (root / f"{subject}_au12.txt").write_text("".join(f"{n + 1},{n % 4}\n" for n in range(frames)))
    return str(path)


def decode_and_track(file: str) -> int:
    return sum(len(faces) for _, faces in sight_faces(Source(file, SCENE, {})))


def compare(corpus: str, frames: int, videos: list[Path], scratch: Path) -> None:
    (root := scratch / "corpus").mkdir(parents=True)
    write = {"bp4d": write_bp4d, "disfa": write_disfa}[corpus]
    people = zip(PEOPLE[corpus], videos, strict=True)
    files = [write(root, subject, enlarged(video, *SIZES[corpus]), frames) for subject, video in people]
    bare = measure([sys.executable, Path(__file__).resolve(), "bare", *files], scratch).seconds
    # A whole corpus is past the limit for raw crops, so they are compressed here too.
    params = f"corpus.path={root},corpus.aus=[12],preparation.raw_limit_gb=0"
    seconds, _, megabytes = measure(kedro_run("prepare", corpus, params), workspace(scratch))
    print(
        f"{corpus}, {frames * len(files):,} frames: bare {bare:.1f} s, preparation {seconds:.1f} s, "
        f"{bare / seconds:.0%} of the bare rate, {megabytes / 1000:.2f} GB"
    )


if __name__ == "__main__" and sys.argv[1] == "bare":
    map_jobs(decode_and_track, sys.argv[2:], "Tracking")
elif __name__ == "__main__":
    from au_pipeline.rendering.corpus import CorpusPlan, render_corpus

    with tempfile.TemporaryDirectory() as name:
        table = render_corpus(CorpusPlan(4, 24, 0, 224, 0), Path(name, "rendered"), "person", None)
        for count in sys.argv[2:]:
            compare(sys.argv[1], int(count), sorted(table.parent.glob("videos/*")), Path(name, count))
