"""What a prepared corpus holds, for reports and tracking."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CorpusSummary:
    """``auxiliary`` gives, for each auxiliary task that has people of its own, "rendered", "table" or the corpus.

    ``warnings`` are those of the checks, without paths. ``whole_pictures`` stand in for a face that was not found.
    """

    name: str
    rendered: bool
    has_subjects: bool
    people: int
    coded_frames: int
    uncoded_frames: int
    whole_pictures: int
    auxiliary: dict[str, str]
    auxiliary_people_left_out: int
    warnings: list[str]
    fingerprint: str
