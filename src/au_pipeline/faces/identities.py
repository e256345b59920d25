"""Which track belongs to which person, across short gaps and crossings, by place, size and look."""

import math
from collections import deque
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from au_pipeline.faces.looks import likeness, look_at
from au_pipeline.faces.mesh import MeshFit
from au_pipeline.faces.region import Region

_MOST_SECONDS_UNSEEN = 2.0
_MOST_GROWTH = 1.5
_REACH = 0.75  # region sides, and as many again for each half second unseen
_TOUCHING = 0.7  # region sides between centres
_SAME_LOOK = 0.6  # one face a second later is mostly more alike than this, and two faces are less
_CLEAR_LEAD = 0.08
_CUT_LOOK = 0.35
_SECONDS_BETWEEN_LOOKS = 0.125
_LOOKS_KEPT = 16


@dataclass(eq=False)
class _Person:
    number: int
    track: int
    region: Region
    first_seen: float
    last_seen: float
    last_look: np.ndarray
    looks: deque[np.ndarray] = field(default_factory=lambda: deque(maxlen=_LOOKS_KEPT))
    look_kept_at: float = -math.inf

    def likeness(self, look: np.ndarray) -> float:
        return max(likeness(kept, look) for kept in self.looks)

    def could_be_at(self, region: Region, seconds: float) -> bool:
        similar_size = 1 / _MOST_GROWTH < region.side / self.region.side < _MOST_GROWTH
        return similar_size and self.region.distance_to(region) < _REACH * (1 + 2 * (seconds - self.last_seen))


class Identities:
    """Numbers people from 0. A face gets an earlier number only if it clearly is that person."""

    def __init__(self) -> None:
        self._people: list[_Person] = []
        self._numbers = count()
        self._last_time = 0.0

    def assign(self, picture: np.ndarray, seconds: float, fits: dict[int, MeshFit]) -> dict[int, int]:
        """The person's number for each of a frame's tracks, given each track's mesh."""
        # Counted up to the last frame, so that the wait between sparse frames is not taken for an absence.
        self._people = [one for one in self._people if abs(self._last_time - one.last_seen) <= _MOST_SECONDS_UNSEEN]
        regions = {track: fit.region for track, fit in fits.items()}
        looks = {track: look_at(picture, fit.mesh) for track, fit in fits.items()}
        owners = {one.track: one for one in self._people if one.track in regions}
        owners = {
            track: one for track, one in owners.items() if self._keeps(one, regions[track], looks[track], seconds)
        }
        for track in regions:
            if returning := self._returning(track, regions, looks, owners, seconds):
                if track in owners:
                    self._people.remove(owners[track])
                owners[track] = returning
        for track, region in regions.items():
            if track not in owners:
                owners[track] = _Person(next(self._numbers), track, region, seconds, seconds, looks[track])
                self._people.append(owners[track])
        self._remember(owners, regions, looks, seconds)
        return {track: one.number for track, one in owners.items()}

    def _keeps(self, person: _Person, region: Region, look: np.ndarray, seconds: float) -> bool:
        """Whether a track still shows its person. A mesh slides onto a face that passes in front, or follows a cut."""
        others = [one for one in self._people if one is not person and one.region.distance_to(region) < _TOUCHING]
        is_abrupt = likeness(person.last_look, look) < _CUT_LOOK
        if not others and not is_abrupt:
            return True
        own = person.likeness(look)
        if is_abrupt and own < _SAME_LOOK:
            return False
        # Only those who were seen beside this person are known to be somebody else.
        rivals = [one.likeness(look) for one in others if one.last_seen >= person.first_seen]
        return max(rivals, default=-1) < own + _CLEAR_LEAD

    def _returning(
        self,
        track: int,
        regions: dict[int, Region],
        looks: dict[int, np.ndarray],
        owners: dict[int, _Person],
        seconds: float,
    ) -> _Person | None:
        """The absent person whom a track shows. A face that came back half hidden can still prove who it is."""
        owner, look = owners.get(track), looks[track]
        absent = [one for one in self._people if one not in owners.values()]
        if owner:
            absent = [one for one in absent if one.last_seen < owner.first_seen]
        nearby = [one for one in absent if one.could_be_at(regions[track], seconds)]
        if not nearby:
            return None
        best = max(nearby, key=lambda one: one.likeness(look))
        rivals = [
            one.likeness(look)
            for one in nearby
            if one is not best and one.last_seen >= best.first_seen and best.last_seen >= one.first_seen
        ]
        rivals += [
            best.likeness(looks[other])
            for other in regions
            if other != track and other not in owners and best.could_be_at(regions[other], seconds)
        ]
        return best if best.likeness(look) >= max(_SAME_LOOK, max(rivals, default=-1) + _CLEAR_LEAD) else None

    def _remember(
        self, owners: dict[int, _Person], regions: dict[int, Region], looks: dict[int, np.ndarray], seconds: float
    ) -> None:
        for person in self._people:
            person.track = -1
        for track, person in owners.items():
            person.track, person.region, person.last_seen, person.last_look = (
                track,
                regions[track],
                seconds,
                looks[track],
            )
        for person in owners.values():
            if abs(seconds - person.look_kept_at) >= _SECONDS_BETWEEN_LOOKS and self._is_in_the_clear(person):
                person.looks.append(person.last_look)
                person.look_kept_at = seconds
        self._last_time = seconds

    def _is_in_the_clear(self, person: _Person) -> bool:
        """Whether a person's look is free of anybody else's. Their first must be kept in any case."""
        return not person.looks or all(
            one is person or one.last_seen < person.first_seen or one.region.distance_to(person.region) >= _TOUCHING
            for one in self._people
        )
