"""What a prepared corpus holds, for reports and tracking."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CorpusSummary:
    """``auxiliary`` gives, for each auxiliary task that has people of its own, "rendered" or "table"."""

    name: str
    rendered: bool
    has_subjects: bool
    people: int
    coded_frames: int
    uncoded_frames: int
    auxiliary: dict[str, str]
    auxiliary_people_left_out: int
    fingerprint: str
