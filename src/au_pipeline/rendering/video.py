"""Film one person."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from au_pipeline.rendering.anatomy import Anatomy, draw_anatomy
from au_pipeline.rendering.expression import express
from au_pipeline.rendering.frame import draw_frame
from au_pipeline.rendering.person import Person, draw_person
from au_pipeline.rendering.staging import draw_background, draw_lights, draw_poses

FRAME_RATE = 10


def cast(rng: np.random.Generator) -> tuple[Anatomy, Person]:
    """A new person."""
    anatomy = draw_anatomy(rng)
    return anatomy, draw_person(rng, anatomy)


def film(
    rng: np.random.Generator, actor: tuple[Anatomy, Person], levels: np.ndarray, size: int, path: Path
) -> tuple[np.ndarray, np.ndarray]:
    """Write a video in which the actor acts out ``levels``, in a new place. Return its intensities and landmarks."""
    anatomy, person = actor
    background = draw_background(rng, size)
    weights, intensities = express(anatomy.vertices, levels)
    poses, lights = draw_poses(rng, len(levels)), draw_lights(rng, len(levels))
    # Each frame takes a different window of one field, as fresh noise would cost a millisecond a frame.
    noise = rng.uniform(0.002, 0.008) * rng.standard_normal((2 * size, size + 32, 3), np.float32)
    landmarks = np.empty((len(levels), 68, 2), np.float32)

    def pictures() -> Iterator[np.ndarray]:
        for frame, (pose, light) in enumerate(zip(poses, lights, strict=True)):
            picture, landmarks[frame] = draw_frame(person, weights[frame], pose, light, background)
            top, left = rng.integers(size), rng.integers(32)
            yield cv2.addWeighted(picture, 255, noise[top : top + size, left : left + size], 255, 0, dtype=cv2.CV_8U)

    _encode(pictures(), size, path)
    return intensities, landmarks


def _encode(pictures: Iterable[np.ndarray], size: int, path: Path) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FRAME_RATE, options={"crf": "18", "preset": "superfast"})
        stream.cctx.width = stream.cctx.height = size
        stream.cctx.pix_fmt = "yuv420p"
        stream.cctx.thread_count = 1  # the bytes depend on the number of threads
        for picture in pictures:
            planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420).astype(np.uint8, copy=False)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())
