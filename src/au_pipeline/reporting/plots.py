"""The report's plots, as PNG bytes."""

import io
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from au_pipeline.evaluation.ranking import Ranking
from au_pipeline.training.trained import Trained

_VALIDATION_SCORES = {
    "validation_average_precision": "average precision",
    "validation_accuracy": "accuracy",
    "validation_au_loss": "AU loss given the shape",
    "validation_overlap": "overlap with drawn maps",
    "verification_accuracy": "verification accuracy",
}


def as_png(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=130)
    return file.getvalue()


def f1_plot(named_scores: dict[str, dict[str, Any]], rendered: bool) -> bytes:
    """A bar with its interval for each F1, and a mark at its baseline."""
    scores = pd.DataFrame(named_scores.values(), list(named_scores))
    figure = Figure((max(5.5, 1.5 + 0.52 * len(scores)), 3.2), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(scores))
    axes.bar(places, scores["f1"].astype(float), 0.7, color="#7aa6d0", label="F1, with its 95% interval")
    axes.vlines(places, *np.array([interval or [np.nan] * 2 for interval in scores["f1_interval"]]).T, color="#1c3550")
    axes.hlines(scores["baseline_f1"].astype(float), places - 0.35, places + 0.35, "#c2410c", label="always present")
    axes.set(ylim=(0, 1), ylabel="F1 on rendered faces" if rendered else "F1")
    axes.set_xticks(places, scores.index, fontsize=9)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return as_png(figure)


def ranking_plot(ranking: Ranking) -> bytes:
    """Each run's score beside its paired gap to the best, with their intervals."""
    score, title = ("accuracy", "accuracy") if ranking.of_classes else ("f1", "mean F1")
    figure = Figure((8, 0.9 + 0.32 * len(ranking.runs)), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for place, run in enumerate(ranking.runs):
        gap = ranking.gaps.get(run.name, {"gap": 0, "gap_interval": None})
        for axes, scores, name in [(left, run.metrics["mean"], score), (right, gap, "gap")]:
            axes.plot(
                scores[f"{name}_interval"] or [np.nan] * 2, [place] * 2, color="#7aa6d0", lw=4, solid_capstyle="butt"
            )
            axes.plot(scores[name], place, "o", color="#1c3550")
    right.axvline(0, color="#8b949e", linestyle="--", linewidth=1, zorder=0)
    faces = " on rendered faces" * any(run.metrics["corpus"]["rendered"] for run in ranking.runs)
    left.set_yticks(range(len(ranking.runs)), [run.name for run in ranking.runs], parse_math=False)
    left.set(xlabel=title + faces, ylim=(len(ranking.runs) - 0.5, -0.5))
    right.set_xlabel("below the best by, paired")
    right.invert_xaxis()  # so that better is to the right in both
    return as_png(figure)


def curves_plot(stages: dict[str, dict[str, Trained]]) -> bytes:
    """For each stage, its training loss above its validation score, with a ring on the epoch kept."""
    figure = Figure((max(4, 2.5 * len(stages)), 4.6), layout="constrained")
    for (title, trainings), (above, below) in zip(
        stages.items(), figure.subplots(2, len(stages), sharex="col", squeeze=False).T, strict=True
    ):
        is_shared = len({trained.key for trained in trainings.values()}) == 1
        lines = {"all folds": trainings["0"]} if is_shared else {f"fold {f}": t for f, t in trainings.items()}
        for label, trained in lines.items():
            _draw_curve(above, below, label, trained)
        above.set(title=title, ylabel="training loss")
        above.legend(frameon=False, fontsize=8)
        below.set_xlabel("epoch")
        below.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    return as_png(figure)


def _draw_curve(above: Axes, below: Axes, label: str, trained: Trained) -> None:
    curve = pd.DataFrame(trained.curve).set_index("epoch")
    (line,) = above.plot(curve["loss"], ".-", label=label)
    for score in curve.columns.intersection(list(_VALIDATION_SCORES)):
        below.plot(curve[score], ".-", color=line.get_color())
        below.plot(
            trained.kept_epoch,
            curve[score][trained.kept_epoch],
            "o",
            ms=9,
            mfc="none",
            color=line.get_color(),
        )
        below.set_ylabel(_VALIDATION_SCORES[score])
