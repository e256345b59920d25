"""Examples from one labelled photograph: as it is, and with actions added where the face is at rest."""

from collections.abc import Iterator

import numpy as np

from au_pipeline.crops.recipe import CropRecipe, to_crop
from au_pipeline.ensembles.open_model.examples.actions import draw_action
from au_pipeline.ensembles.open_model.examples.puppet import Puppet, draw_furrows
from au_pipeline.ensembles.open_model.examples.targets import Action, Still, targets_of
from au_pipeline.faces.mesh import MeshFit
from au_pipeline.faces.pose import head_pose
from au_pipeline.rendering.timeline import AUS, COLUMN
from au_pipeline.shape.landmarks import landmarks_68

_CANVAS = CropRecipe(208, 0.12)
_BROWS, _EYES, _MOUTH = (1, 2, 4), (5, 6, 7, 43), (12, 14, 15, 17, 20, 24, 26)
# An AU can be added where these are all absent. A photograph's lips cannot be parted, for want of teeth.
_NEEDS_ABSENT = {
    **dict.fromkeys(_BROWS, _BROWS),
    **dict.fromkeys(_EYES, _EYES),
    **dict.fromkeys((12, 14, 15, 20), _MOUTH),
    **dict.fromkeys((17, 24), (*_MOUTH, 25)),
    9: (4, 9),
    10: (10, *_MOUTH),
}
# Adding an AU may bring on the look of these, which are then unknown.
_BLURS = {4: (7,), 6: (7,), 7: (6,), 9: (4, 6, 7, 10), 10: (25,), 12: (6,), 17: (15, 24), 43: (7,)}
_PICTURES_A_SET_OF_FURROWS = 6
_MOST_DEGREES = 35  # of pitch or yaw: the landmarks of a profile fold over each other


class Portrait:
    """A photographed face with its labels: each AU's ``presence`` as 0, 1 or NaN, and any ``expression``."""

    def __init__(self, picture: np.ndarray, mesh: np.ndarray, presence: np.ndarray, expression: str | None) -> None:
        alignment = _CANVAS.align(mesh)
        on_canvas = np.column_stack([to_crop(mesh[:, :2], alignment), mesh[:, 2]])
        self._puppet = Puppet(_CANVAS.cut(picture, alignment), landmarks_68(on_canvas))
        self._region = MeshFit(on_canvas, 1).region
        self._presence = presence
        self._at_rest = Action(np.zeros(len(AUS), np.float32), np.ones((len(AUS), 2), np.float32), expression)
        self.targets = targets_of(self._at_rest, presence)

        is_absent = dict(zip(AUS, presence == 0, strict=True))
        self._can_add = np.array([au in _NEEDS_ABSENT and all(map(is_absent.get, _NEEDS_ABSENT[au])) for au in AUS])
        self._can_add &= abs(head_pose(mesh)[:2]).max() <= _MOST_DEGREES

    def copies(self, rng: np.random.Generator, count: int) -> Iterator[Still]:
        """Pictures with no action added."""
        for _ in range(count):
            yield self._puppet.perform(rng, self._at_rest, np.empty(0)), self._region, self.targets

    def moved(self, rng: np.random.Generator, most: int) -> Iterator[Still]:
        """Pictures with actions added: ``most`` for a face at rest, and fewer as less of it is."""
        for count in range(round(most * self._can_add.sum() / len(_NEEDS_ABSENT))):
            if count % _PICTURES_A_SET_OF_FURROWS == 0:
                furrows = draw_furrows(rng)
            action = _draw_possible_action(rng, self._can_add, self._at_rest.expression == "neutral")
            known = self._presence.copy()
            blurred = [COLUMN[other] for au, others in _BLURS.items() if action.levels[COLUMN[au]] for other in others]
            known[blurred] = np.where(known[blurred] == 1, 1, np.nan)
            yield self._puppet.perform(rng, action, furrows), self._region, targets_of(action, known)


def _draw_possible_action(rng: np.random.Generator, can_add: np.ndarray, is_neutral: bool) -> Action:
    while True:
        action = draw_action(rng)
        if (levels := action.levels * can_add).any():
            is_whole = is_neutral and np.isin(np.array(AUS)[levels != action.levels], (25, 26)).all()
            return Action(levels, action.sides, action.expression if is_whole else None)
