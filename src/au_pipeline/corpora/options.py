"""How a corpus is to be read."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    """The defaults read an auxiliary corpus. Those of the corpus itself are in ``conf/``, which explains each."""

    first_frame: Literal[0, 1] = 0
    present_from: int = field(default=1, metadata={"ge": 1, "le": 5})
    aus: list[int] | None = None
    columns: dict[str, str] = field(default_factory=dict)
    classes: list[str] | None = None
    groups: list[str] | None = field(default_factory=list)
    time_unit: Literal["frames", "seconds", "milliseconds"] | None = None
    sheet: str | None = None
    frame_offset: int = 0
    cropped: bool = False
    use_landmarks: bool = True
