"""Moving a photographed face as the face units move the average head, which gives rare AUs on real skin."""

from functools import cache

import cv2
import numpy as np
from scipy.interpolate import RBFInterpolator

from au_pipeline.ensembles.open_model.examples.actions import habits, side_shares
from au_pipeline.ensembles.open_model.examples.targets import Action
from au_pipeline.rendering import atlas
from au_pipeline.rendering.expression import au_offsets, express
from au_pipeline.rendering.geometry import smoothstep
from au_pipeline.rendering.head import average_head
from au_pipeline.rendering.landmarks import average_landmarks
from au_pipeline.rendering.timeline import AUS, COLUMN
from au_pipeline.rendering.wrinkles import draw_wrinkles

# The inner lips can meet or part, and the mesh's upper jaw line slides as the head turns.
_TIED_LANDMARKS = [0, 3, 5, 8, 11, 13, 16, *range(17, 60)]
_GRID = 56
_FIELD_BLUR = 3.0  # texels
_INVERSION_STEPS = 3
_UNEVENNESS = 0.9  # texels


class Puppet:
    """A square picture, tied by its 68 landmarks to the skin's tile of the average head."""

    def __init__(self, picture: np.ndarray, landmarks: np.ndarray) -> None:
        self._picture = picture.astype(np.float32)
        on_head = average_landmarks()
        on_head[17:27, 1] += 0.02  # the mesh follows a brow's upper edge
        texels, pixels = atlas.skin_texels(on_head)[_TIED_LANDMARKS] - 0.5, landmarks[_TIED_LANDMARKS]
        self._texel_at = _spline_map(pixels, texels, len(picture))
        self._pixel_at = _spline_map(texels, pixels, atlas.SIDE)
        # The two maps are not exact inverses. Taking out the difference leaves a resting face where it is.
        self._drift = _places(len(picture)) - _look_up(self._pixel_at, self._texel_at)

    def perform(self, rng: np.random.Generator, action: Action, wrinkles: np.ndarray) -> np.ndarray:
        """The picture with the action added. Even a face at rest is bent a little, so bending gives no AU away."""
        weights = express(average_head().vertices, action.levels[None])[0][0]
        weights[[COLUMN[25], COLUMN[43]]] = 0
        shares = weights[:, None, None] * side_shares(action, atlas.SKIN_X)
        forward = _UNEVENNESS * np.dstack([atlas.noise(rng, 7, 7), atlas.noise(rng, 7, 7)])
        relief = np.ones((atlas.SIDE, atlas.SIDE), np.float32)
        for column in np.flatnonzero(weights):
            plain, habit = _fields()[:, column]
            forward += shares[column, ..., None] * (plain + np.float32(rng.random()) * habit)
            relief += shares[column] * np.float32(rng.uniform(0.1, 1.1)) * wrinkles[column]

        origins = self._texel_at
        for _ in range(_INVERSION_STEPS):
            origins = self._texel_at - _look_up(forward, origins)
        shade = _look_up(relief, origins)[..., None]
        if action.levels[COLUMN[43]]:
            origins = origins + _look_up(_closing_lids(), origins, cv2.INTER_NEAREST)
        moved = _look_up(self._picture, _look_up(self._pixel_at, origins) + self._drift, cv2.INTER_CUBIC)
        return (moved * shade).clip(0, 255).astype(np.uint8)


def draw_furrows(rng: np.random.Generator) -> np.ndarray:
    """The renderer's wrinkles for each AU, bent and blurred so that no two people share a line."""
    maps, _ = draw_wrinkles(rng, rng.random())
    bent = _places(atlas.SIDE) + 1.5 * np.dstack([atlas.noise(rng, 16, 16), atlas.noise(rng, 16, 16)])
    patchy = (1 + 0.35 * atlas.noise(rng, 14, 14)).clip(0)
    return np.stack([patchy * cv2.GaussianBlur(_look_up(one, bent), (0, 0), rng.uniform(0.3, 1.6)) for one in maps])


def _look_up(values: np.ndarray, places: np.ndarray, interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
    return cv2.remap(values, places[..., 0], places[..., 1], interpolation, borderMode=cv2.BORDER_REPLICATE)


@cache
def _places(side: int) -> np.ndarray:
    return np.dstack(np.meshgrid(*[np.arange(side, dtype=np.float32)] * 2))


def _spline_map(points: np.ndarray, values: np.ndarray, side: int) -> np.ndarray:
    """A thin-plate spline through the points, at each pixel of a square."""
    grid = (_places(_GRID) + 0.5) * side / _GRID - 0.5
    coarse = RBFInterpolator(points, values, smoothing=5)(grid.reshape(-1, 2)).reshape(_GRID, _GRID, 2)
    return cv2.resize(coarse.astype(np.float32), (side, side))


@cache
def _fields() -> np.ndarray:
    """``(2, AUS, side, side, 2)``: how far each face unit, and each habit, moves each texel."""
    head = average_head()
    in_front = head.parts["skin"] & (head.vertices[:, 2] > 0.85) & (head.mouth < 0.5)
    places = atlas.skin_texels(head.vertices[in_front, :2]) - 0.5
    # A bell with exponential tails, so that the fields also span the wide triangles of the forehead.
    across, down = np.exp(-np.hypot((np.arange(atlas.SIDE)[:, None] - places.T[:, None]) / _FIELD_BLUR, 1))
    moves = np.stack([au_offsets(), habits()])[:, :, in_front, :2] * (1, -1) * atlas.TEXELS_PER_UNIT
    density = down @ across.T
    fields = np.empty((2, len(AUS), atlas.SIDE, atlas.SIDE, 2), np.float32)
    for kind, column, axis in np.ndindex(2, len(AUS), 2):
        moved = np.flatnonzero(moves[kind, column, :, axis])
        total = (down[:, moved] * moves[kind, column, moved, axis]) @ across[:, moved].T
        fields[kind, column, ..., axis] = cv2.GaussianBlur(total / (density + 1e-3), (0, 0), 1.5)
    return fields


@cache
def _closing_lids() -> np.ndarray:
    """From where each texel takes its colour when the eyes shut: the lashes drop, and the lid above them stretches."""
    arch = (1 - ((np.abs(atlas.SKIN_X) - 0.311) / 0.15) ** 2).clip(0)
    upper, lower = 7.277 + 0.056 * arch, 7.274 - 0.036 * arch
    stretch = ((upper + 0.075 - atlas.SKIN_Y) / (upper + 0.065 - lower)).clip(0, 1)
    rise = (upper - lower) * stretch * (lower - 0.006 < atlas.SKIN_Y) * smoothstep(arch, 0, 0.1)
    return np.dstack([0 * rise, -rise * atlas.TEXELS_PER_UNIT]).astype(np.float32)
