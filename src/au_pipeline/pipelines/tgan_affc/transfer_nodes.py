"""Fold 0's expression transfers, measured and laid out in a grid. Nothing here is used to fit the model."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import KEYS
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.errors import UserError
from au_pipeline.pipelines.parameters import RENDERED
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.tgan_affc.fold_nodes import most_pictured
from au_pipeline.preparation.people import IDENTITY

if TYPE_CHECKING:
    from au_pipeline.methods.tgan_affc.method import TganAffc
    from au_pipeline.reporting.expression_pages import TransferGrid

_MOST_PICTURES = 2000  # for a judge to learn from, and to transfer
_MOST_CLASSES = 10
_GRID_PEOPLE = {"identity_branch": ("Identity branch", 5), "unseen_people": ("Test person", 3)}


def gather_sources(
    method: TganAffc, frames: pd.DataFrame, labels: pd.DataFrame, faces: FoldFrames
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """The test frames that give the expressions, and the two sets of people who are given them."""
    tested = frames.query("fold == '0' and part == 'test'").merge(labels[[*KEYS, EXPRESSION]], on=KEYS)
    if tested.empty:
        raise UserError("No face was found in any frame of fold 0's test people. Look at `au-pipeline check`'s sheet.")
    people = {"identity_branch": faces["0"], "unseen_people": most_pictured(tested, method.settings.identity_people)}
    return _sample(tested, method), people


def judge_transfers(
    method: TganAffc, gans: Trainings, fold_frames: FoldFrames, tested: pd.DataFrame, people: dict[str, pd.DataFrame]
) -> dict[str, Any]:
    from au_pipeline.evaluation.transfers import Judge, Labelled, score_transfers

    def labelled(frames: pd.DataFrame, column: str) -> Labelled:
        return Labelled(method.pictures(frames), frames[column].to_numpy())

    judge = Judge(labelled(_sample(fold_frames["0"], method), EXPRESSION))
    expressions, transfer = labelled(tested, EXPRESSION), partial(method.transfer, gans["0"])
    return {
        source: score_transfers(transfer, labelled(frames, "person"), expressions, judge, method.trainer.seed)
        for source, frames in people.items()
    }


def draw_grid(
    method: TganAffc, gans: Trainings, tested: pd.DataFrame, people: dict[str, pd.DataFrame], corpus: CorpusSummary
) -> TransferGrid:
    """The first picture of each of the first few people, with a random picture of each class."""
    from au_pipeline.reporting.expression_pages import TransferGrid

    columns = tested.drop_duplicates(EXPRESSION).head(_MOST_CLASSES).sort_values(EXPRESSION)
    rows = pd.concat(
        people[source].drop_duplicates("person").head(count).assign(title=title)
        for source, (title, count) in _GRID_PEOPLE.items()
    )
    faces, expressions = method.pictures(rows), method.pictures(columns)
    painted = [method.transfer(gans["0"], np.broadcast_to(face, expressions.shape), expressions) for face in faces]
    rendered = corpus.rendered and corpus.auxiliary.get(IDENTITY) in (None, RENDERED)
    return TransferGrid(faces, list(rows["title"]), expressions, list(columns[EXPRESSION]), np.stack(painted), rendered)


def _sample(frames: pd.DataFrame, method: TganAffc) -> pd.DataFrame:
    return frames.sample(min(len(frames), _MOST_PICTURES), random_state=method.trainer.seed)
