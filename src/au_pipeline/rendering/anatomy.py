"""The shape of a person's head at rest."""

from dataclasses import dataclass

import numpy as np

from au_pipeline.rendering.head import average_head, shape_target
from au_pipeline.rendering.head_files import ANCESTRIES
from au_pipeline.rendering.landmarks import landmarks_on

# Opposite pairs of targets, and the spread of their weight. Those that mimic an AU are kept small.
_FEATURES = {
    "head/head-fat-{decr,incr}": 0.45,
    "head/head-age-{decr,incr}": 0.25,
    "head/head-scale-horiz-{decr,incr}": 0.12,
    "head/head-{oval,square}": 0.3,
    "head/head-{invertedtriangular,round}": 0.35,
    "cheek/?-cheek-bones-{decr,incr}": 0.4,
    "cheek/?-cheek-volume-{decr,incr}": 0.3,
    "chin/chin-width-{decr,incr}": 0.4,
    "chin/chin-height-{decr,incr}": 0.25,
    "chin/chin-prominent-{decr,incr}": 0.3,
    "eyebrows/eyebrows-trans-{down,up}": 0.15,
    "eyes/?-eye-bag-{decr,incr}": 0.3,
    "eyes/?-eye-eyefold-{down,up}": 0.3,
    "eyes/?-eye-trans-{in,out}": 0.3,
    "eyes/?-eye-scale-{decr,incr}": 0.25,
    "mouth/mouth-scale-horiz-{decr,incr}": 0.2,
    "mouth/mouth-trans-{down,up}": 0.2,
    "mouth/mouth-lowerlip-volume-{decr,incr}": 0.3,
    "mouth/mouth-upperlip-volume-{decr,incr}": 0.3,
    "mouth/mouth-cupidsbow-{decr,incr}": 0.4,
    "nose/nose-scale-horiz-{decr,incr}": 0.35,
    "nose/nose-scale-vert-{decr,incr}": 0.3,
    "nose/nose-scale-depth-{decr,incr}": 0.3,
    "nose/nose-point-width-{decr,incr}": 0.4,
    "nose/nose-point-{down,up}": 0.3,
    "nose/nose-hump-{decr,incr}": 0.4,
}


@dataclass(frozen=True)
class Anatomy:
    """A resting mesh, and the traits behind it that also bear on a person's looks."""

    vertices: np.ndarray
    ancestry: np.ndarray  # shares of ANCESTRIES
    male: bool
    age: float  # 0 for a young adult, 1 for the very old


def draw_anatomy(rng: np.random.Generator) -> Anatomy:
    """A random head, with the average head's eye position and height of face."""
    ancestry, male, age = rng.dirichlet([0.45] * 3), bool(rng.random() < 0.5), float(rng.beta(1, 1.8))
    maleness = abs(male - rng.uniform(0, 0.25))
    vertices = average_head().vertices.copy()
    for name, share in zip(ANCESTRIES, ancestry, strict=True):
        for sex, of_sex in (("female", 1 - maleness), ("male", maleness)):
            for stage, of_stage in (("young", 1 - age), ("old", age)):
                vertices += share * of_sex * of_stage * shape_target(f"macrodetails/{name}-{sex}-{stage}")
    for feature, spread in _FEATURES.items():
        stem, ends = feature.rstrip("}").split("{")
        weight = spread * np.clip(rng.normal(), -2, 2)
        vertices += abs(weight) * shape_target(stem + ends.split(",")[int(weight > 0)])
    vertices[average_head().parts["upper_teeth"], 1] -= rng.uniform(0.03, 0.055)  # to show below the lip

    (eyes, height), (average_eyes, average_height) = _frame(vertices), _frame(average_head().vertices)
    return Anatomy((vertices - eyes) * (average_height / height) + average_eyes, ancestry, male, age)


def _frame(vertices: np.ndarray) -> tuple[np.ndarray, float]:
    landmarks = landmarks_on(vertices)
    return landmarks[36:48].mean(0), float(vertices[:, 1].max() - landmarks[8, 1])
