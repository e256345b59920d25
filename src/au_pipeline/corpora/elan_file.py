"""ELAN's ``.eaf`` format."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from au_pipeline.errors import UserError
from au_pipeline.media.kinds import is_video


@dataclass(frozen=True)
class Annotation:
    number: int
    value: str
    start_ms: int
    end_ms: int


class ElanFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._root = ElementTree.parse(path).getroot()
        except (ElementTree.ParseError, OSError) as error:
            raise UserError(f"{path} is not an ELAN file ({error}). Save it again from ELAN.") from None
        self._times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE", "") for slot in self._root.iter("TIME_SLOT")}
        self.tiers = {tier.get("TIER_ID", ""): tier for tier in self._root.iter("TIER")}
        self._numbers = {element: place for place, element in enumerate(self._root.iter("ANNOTATION"), 1)}

    def annotations(self, tier: str) -> list[Annotation]:
        """A tier's annotations, numbered by their place in the file."""
        found = []
        for element in self.tiers[tier].iter("ANNOTATION"):
            slots = next(element.iter("ALIGNABLE_ANNOTATION"), element).attrib
            start, end = (self._times.get(slots.get(f"TIME_SLOT_REF{n}", ""), "") for n in (1, 2))
            if not (start.isdecimal() and end.isdecimal()):
                raise UserError(
                    f"{self.path}, annotation {self._numbers[element]}, tier {tier!r}: it has no times of its own. "
                    "Code AUs on tiers that are aligned to time."
                )
            value = element.findtext("*/ANNOTATION_VALUE", "").strip()
            found.append(Annotation(self._numbers[element], value, int(start), int(end)))
        return found

    def video(self) -> tuple[str, int]:
        """The first linked video, from the file's folder, and its time in ms at the annotations' zero."""
        for media in self._root.iter("MEDIA_DESCRIPTOR"):
            relative, absolute = (
                re.sub(r"^file:(//)?", "", media.get(key, "")) for key in ("RELATIVE_MEDIA_URL", "MEDIA_URL")
            )
            places = [relative, absolute, re.split(r"[/\\]", absolute)[-1]]
            for place in [*places, *map(unquote, places)]:
                if is_video(place) and (self.path.parent / place).is_file():
                    return place, int(media.get("TIME_ORIGIN") or 0)
        raise UserError(
            f"{self.path} links to no video that exists. Put its video beside it, or link it again in ELAN."
        )
