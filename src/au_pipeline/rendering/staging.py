"""How a person is posed, lit and filmed."""

from dataclasses import dataclass

import cv2
import numpy as np

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Pose:
    """Angles are degrees; positive is towards the picture's right, or up."""

    yaw: float = 0
    pitch: float = 0
    roll: float = 0
    gaze_yaw: float = 0  # relative to the head
    gaze_pitch: float = 0
    right: float = 0  # the shift, in picture sides
    up: float = 0
    span: float = 2.7  # the picture's side at the face, in decimetres
    distance: float = 9  # from the camera, in decimetres


@dataclass(frozen=True)
class Light:
    """One lamp and the room's diffuse light, in linear units."""

    yaw: float = 20
    pitch: float = 25
    lamp: float = 0.7
    ambient: float = 0.35
    tint: Colour = (1, 1, 1)


def draw_poses(rng: np.random.Generator, frames: int) -> list[Pose]:
    """A head that keeps moving."""
    yaw, pitch = _wander(rng, frames, -26, 26, 7), _wander(rng, frames, -13, 13, 6)
    tracks = {
        "yaw": yaw,
        "pitch": pitch,
        "roll": _wander(rng, frames, -11, 11, 8),
        # Eyes tend to stay on the camera as the head turns.
        "gaze_yaw": _wander(rng, frames, -14, 14, 3) - 0.4 * yaw,
        "gaze_pitch": _wander(rng, frames, -5, 5, 3) - 0.25 * pitch,
        "right": _wander(rng, frames, -0.05, 0.05, 9),
        "up": _wander(rng, frames, -0.025, 0.025, 9),
        "span": _wander(rng, frames, 2.6, 3.0, 12),
        "distance": np.full(frames, rng.uniform(6, 14)),
    }
    return [Pose(**{name: float(track[frame]) for name, track in tracks.items()}) for frame in range(frames)]


def draw_lights(rng: np.random.Generator, frames: int) -> list[Light]:
    """A lamp that moves, and changes in strength and warmth."""
    ranges = ((-60, 60), (0, 45), (0.35, 0.95), (0.2, 0.5), (-0.16, 0.16))
    tracks = np.stack([_wander(rng, frames, low, high, 8) for low, high in ranges], -1)
    return [
        Light(yaw, pitch, lamp, ambient, (1 + warmth, 1, 1 - warmth))
        for yaw, pitch, lamp, ambient, warmth in tracks.tolist()
    ]


def draw_background(rng: np.random.Generator, size: int) -> np.ndarray:
    """A wall with a few things on it, out of focus, as sRGB from 0 to 1."""
    wall = rng.uniform(0.2, 0.85) * rng.uniform(0.8, 1.15, 3) * rng.uniform(0.8, 1.15, (3, 3, 1))
    picture = cv2.resize(wall.astype(np.float32), (size, size), interpolation=cv2.INTER_CUBIC)
    for _ in range(rng.integers(0, 9)):
        (top, bottom), (left, right) = np.sort(rng.integers(0, size, (2, 2)))
        picture[top:bottom, left:right] = rng.uniform(0.1, 0.85) * rng.uniform(0.7, 1.2, 3)
    return cv2.GaussianBlur(picture, (0, 0), size * rng.uniform(0.004, 0.02))


def _wander(rng: np.random.Generator, frames: int, low: float, high: float, pace: int) -> np.ndarray:
    """Ease from one random value to the next, every ``pace`` frames."""
    stops = low + (high - low) * rng.beta(1.3, 1.3, frames // pace + 3)
    share, stop = np.modf(rng.random() + np.arange(frames) / pace)
    return np.interp(stop + share * share * (3 - 2 * share), np.arange(len(stops)), stops)
