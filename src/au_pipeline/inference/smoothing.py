"""A centred moving average of each face's scores."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from au_pipeline.inference.columns import FACE_ID, Scored

# A frame's time, and the raw scores of each of its faces.
_Raw = tuple[float, dict[float, np.ndarray]]


def smoothed(frames: Iterable[Scored], places: slice, seconds: float) -> Iterator[Scored]:
    """Average the columns at ``places`` over ``seconds``. Frames that lack the face do not count."""
    reach = seconds / 2 + 1e-6
    window: deque[_Raw] = deque()
    waiting: deque[Scored] = deque()

    def release() -> Scored:
        frame = waiting.popleft()
        while abs(frame.timestamp - window[0][0]) > reach:
            window.popleft()
        near = [scores for time, scores in window if abs(time - frame.timestamp) <= reach]
        for row in frame.faces:
            row[places] = np.mean([scores[row[FACE_ID]] for scores in near if row[FACE_ID] in scores], axis=0)
        return frame

    for frame in frames:
        window.append((frame.timestamp, {row[FACE_ID]: row[places].copy() for row in frame.faces}))
        waiting.append(frame)
        while abs(frame.timestamp - waiting[0].timestamp) > reach:
            yield release()
    while waiting:
        yield release()
