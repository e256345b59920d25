"""Which of the faces in a corpus's video belongs to its subject."""

from collections import defaultdict

import numpy as np

from au_pipeline.faces.face import Face

# A track's or a person's face, by frame.
Appearances = dict[int, Face]

_LINKS_TRIED = 8
_MOST_SIZE_CHANGE = 2.0
_COST_PER_FRAME_UNSEEN = 0.001
_SIMILAR = 0.9


def main_faces(per_frame: list[list[Face]]) -> list[Face | None]:
    """The subject's face in each frame, or None where they are not seen.

    The subject is the person who is there longest; among those within a tenth of that, the largest; and
    among those within a tenth of that size, the nearest to the middle of all the faces.
    """
    tracks: dict[int, Appearances] = defaultdict(dict)
    for frame, faces in enumerate(per_frame):
        for face in faces:
            tracks[face.track][frame] = face
    subject = _most_prominent(_people(list(tracks.values()))) if tracks else {}
    return [subject.get(frame) for frame in range(len(per_frame))]


def _people(tracks: list[Appearances]) -> list[Appearances]:
    """Join tracks, the best matches first, but never two people who were seen together."""
    people = {index: dict(track) for index, track in enumerate(tracks)}
    # Another track may fill a gap in this one, as when a half-hidden face gets a passing number.
    runs = [(index, run) for index, track in enumerate(tracks) for run in _unbroken_runs(track)]
    person_of = np.array([index for index, _ in runs])
    for _, earlier, later in sorted(_links([run for _, run in runs])):
        one, other = person_of[earlier], person_of[later]
        if people[one].keys().isdisjoint(people[other].keys()):
            people[one] |= people.pop(other)
            person_of[person_of == other] = one
    return list(people.values())


def _unbroken_runs(track: Appearances) -> list[Appearances]:
    frames = np.array(list(track))
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1)
    return [{frame: track[frame] for frame in run.tolist()} for run in runs]


def _links(tracks: list[Appearances]) -> list[tuple[float, int, int]]:
    """``(cost, earlier, later)`` for the tracks that each track most plausibly continues."""
    ends = np.array([max(track) for track in tracks])
    centres = np.array([track[end].centre for track, end in zip(tracks, ends, strict=True)])
    sizes = np.array([track[end].size for track, end in zip(tracks, ends, strict=True)])
    links = []
    for later, track in enumerate(tracks):
        start = min(track)
        growth = np.abs(np.log(sizes / track[start].size))
        distance = np.linalg.norm(centres - track[start].centre, axis=1) / sizes
        costs = distance + growth + _COST_PER_FRAME_UNSEEN * (start - ends)
        possible = np.flatnonzero((ends < start) & (growth < np.log(_MOST_SIZE_CHANGE)))
        cheapest = possible[np.argsort(costs[possible], kind="stable")[:_LINKS_TRIED]]
        links += [(costs[earlier], earlier, later) for earlier in cheapest]
    return links


def _most_prominent(people: list[Appearances]) -> Appearances:
    lengths = np.array([len(person) for person in people])
    sizes = np.array([np.median([face.size for face in person.values()]) for person in people])
    centres = np.array([np.median([face.centre for face in person.values()], axis=0) for person in people])
    longest = lengths >= _SIMILAR * lengths.max()
    largest = np.flatnonzero(longest & (sizes >= _SIMILAR * sizes[longest].max()))
    # Faces do not know their picture's size, so the middle of the group stands in for its middle.
    middle = np.average(centres, axis=0, weights=lengths)
    off_centre = np.round(np.linalg.norm(centres - middle, axis=1) / sizes.max(), 1)
    return people[min(largest, key=lambda person: (off_centre[person], -sizes[person]))]
