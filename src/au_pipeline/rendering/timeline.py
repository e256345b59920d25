"""Which AUs a person makes, and when. A level is 0 (absent) or from 1 to 5."""

import numpy as np

AUS = (1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 20, 24, 25, 26, 43)
COLUMN = {au: column for column, au in enumerate(AUS)}

Combination = tuple[int, ...]

# fmt: off
# Relative frequencies, set so that every AU is present in a fair share of frames.
_UPPER_FACE: dict[Combination, float] = {
    (): 1, (1,): 1.5, (2,): 2.5, (4,): 1.5, (5,): 2.5, (6,): 1.5, (7,): 2.5, (9,): 2.5, (43,): 3,
    (1, 2): 1, (1, 4): 1, (1, 2, 5): 1, (2, 5): 1, (4, 5): 1, (4, 7): 1, (6, 7): 1, (4, 9): 1, (7, 9): 1,
    (6, 9): 1, (4, 43): 1, (6, 43): 1, (9, 43): 1.5, (1, 2, 43): 1,
}
_LOWER_FACE: dict[Combination, float] = {
    (): 0.5, (10,): 1, (12,): 1.5, (14,): 3.5, (15,): 3.5, (17,): 1.5, (20,): 3.5, (24,): 3, (25,): 0.7,
    (25, 26): 3, (10, 17): 1.5, (10, 15): 1, (10, 14): 1, (10, 25, 26): 1, (12, 14): 1, (12, 24): 1,
    (14, 17): 1.5, (14, 24): 2, (15, 17): 1.5, (15, 20): 1.5, (15, 24): 1, (17, 20): 1, (17, 24): 1.5,
    (20, 25, 26): 2,
}
_WHOLE_FACE: dict[tuple[Combination, Combination], float] = {
    ((6,), (12,)): 2, ((6,), (12, 25)): 1.5, ((6, 7), (10, 12, 25)): 1, ((6, 43), (12, 25, 26)): 1,  # joy
    ((1, 4), (15,)): 1, ((1, 4), (15, 17)): 1,                                                    # sadness
    ((1, 2, 5), (25, 26)): 2,                                                                     # surprise
    ((1, 2, 4, 5), (20, 25)): 1, ((5,), (20, 25, 26)): 1,                                         # fear
    ((4, 5), (24,)): 1, ((4, 7), (17, 24)): 1,                                                    # anger
    ((9,), (10, 17)): 1, ((4, 7, 9), (10, 25)): 1,                                                # disgust
    ((2,), (14,)): 1,                                                                             # doubt
    ((4, 6, 43), (10, 20, 25)): 0.7,                                                              # pain
}
# fmt: on
_WHOLE_FACE_SHARE = 0.4

# Where two events overlap, the AU on the left hides or undoes those on the right.
_OVERRIDES = {43: (5, 7), 6: (5,), 12: (15, 20), 26: (17, 24), 25: (17, 24), 10: (24,)}


def draw_timeline(rng: np.random.Generator, frames: int, turn: int) -> np.ndarray:
    """``(frames, AUS)`` levels of brisk events.

    ``turn`` picks the opening event, so that any nine people in a row show every AU.
    """
    levels = np.zeros((frames, len(AUS)), np.float32)
    upper, lower = _opening(_UPPER_FACE, turn), _opening(_LOWER_FACE, turn)
    start = 0
    while start < frames:
        length = int(rng.integers(5, 9))
        for combination in (upper, lower):
            _add_event(levels, rng, combination, start + int(rng.integers(-1, 2)), length)
        start += length + int(rng.integers(0, 3))
        if rng.random() < _WHOLE_FACE_SHARE:
            upper, lower = _pick(rng, _WHOLE_FACE)
        else:
            upper, lower = _pick(rng, _UPPER_FACE), _pick(rng, _LOWER_FACE)
    for au, hidden in _OVERRIDES.items():
        for other in hidden:
            levels[levels[:, COLUMN[au]] > 0, COLUMN[other]] = 0
    return levels


def draw_coded_frames(rng: np.random.Generator, frames: int, uncoded: int) -> np.ndarray:
    """The numbers of the frames that remain when one or two stretches go uncoded."""
    coded = frames - uncoded
    first = uncoded if rng.random() < 0.5 else uncoded // 2
    early, late = np.sort(rng.integers(min(6, coded), coded + 1, 2))  # the opening event stays coded
    numbers = np.arange(coded)
    return numbers + first * (numbers >= early) + (uncoded - first) * (numbers >= late)


def _opening(combinations: dict[Combination, float], turn: int) -> Combination:
    aus = sorted({au for combination in combinations for au in combination})
    return min((each for each in combinations if aus[turn % len(aus)] in each), key=len)


def _pick(rng: np.random.Generator, frequencies: dict) -> tuple:
    shares = np.array(list(frequencies.values()))
    return list(frequencies)[rng.choice(len(shares), p=shares / shares.sum())]


def _add_event(levels: np.ndarray, rng: np.random.Generator, aus: Combination, start: int, length: int) -> None:
    rise, fall = rng.uniform(2, 3, 2)
    knots = [start - 1, start - 1 + rise, start + length - fall, start + length]
    envelope = np.interp(np.arange(len(levels)), knots, [0, 1, 1, 0])
    vigour = rng.uniform(2.2, 5)
    for au in aus:
        peak = min((4.6 if au == 43 else vigour) + rng.uniform(-0.7, 0.7), 5)  # lids seldom stop halfway
        # A movement starts at level 1: anything less would be a guess for whoever had to label it.
        event = np.where(envelope > 0, np.maximum(peak * envelope, 1), 0)
        levels[:, COLUMN[au]] = np.maximum(levels[:, COLUMN[au]], event)
