from zipfile import ZipFile

import av
import numpy as np
import pandas as pd
import pytest

from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.reading import read_corpus


class Copy:
    """A miniature copy of a corpus. Readers open no picture, so pictures are empty files."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8", newline="")

    def touch(self, *names):
        self.write(dict.fromkeys(names, ""))

    def zip(self, name, *members):
        self.touch(name)
        with ZipFile(self.root / name, "w") as archive:
            for member in members:
                archive.writestr(member, member)

    def film(self, name, milliseconds=range(0, 2000, 100), codec="libx264"):
        """A video with a frame at each of the times."""
        self.touch(name)
        with av.open(str(self.root / name), "w") as container:
            rate = 10 if name.endswith(".avi") else 1000
            stream = container.add_stream(codec, rate, width=32, height=32)
            for time in milliseconds:
                frame = av.VideoFrame.from_ndarray(np.full((32, 32, 3), time // 20, np.uint8), format="rgb24")
                frame.pts = time * rate // 1000
                container.mux(stream.encode(frame))
            container.mux(stream.encode())

    def read(self, source, path="", **options):
        return read_corpus(source, self.root / path, ReadOptions(**options))

    def expect(self, table, framing="scene", **columns):
        """Compare every cell. Paths are given from the copy's root."""
        expected = pd.DataFrame({"subject_known": True, "landmarks": "", "framing": framing} | columns)
        for name in ("file", "landmarks"):
            expected[name] = [path and f"{self.root}/{path}" for path in expected[name]]
        pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_like=True)


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path.resolve())


@pytest.fixture
def eaf():
    """Gives an ELAN file's text, from (start, end, value) annotations by tier."""

    def text(tiers, video="a.mp4", participant="", origin=0):
        slots, body = [], ""
        for name, annotations in tiers.items():
            body += f'<TIER TIER_ID="{name}" PARTICIPANT="{participant}">'
            for start, end, value in annotations:
                slots += [start, end]
                body += (
                    f'<ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="ts{len(slots) - 1}" '
                    f'TIME_SLOT_REF2="ts{len(slots)}"><ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>'
                    "</ALIGNABLE_ANNOTATION></ANNOTATION>"
                )
            body += "</TIER>"
        order = "".join(f'<TIME_SLOT TIME_SLOT_ID="ts{n}" TIME_VALUE="{ms}"/>' for n, ms in enumerate(slots, 1))
        media = f'<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/coder/{video}" TIME_ORIGIN="{origin}"/>'
        return (
            f"<ANNOTATION_DOCUMENT><HEADER>{media}</HEADER><TIME_ORDER>{order}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"
        )

    return text
