"""Training the rows that PIAP-DF itself does not pass through, and scoring all seven alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.metrics import mean_over_people
from au_pipeline.pipelines.piap_df import training_nodes
from au_pipeline.pipelines.piap_df.training_nodes import FoldFrames, Trainings
from au_pipeline.pipelines.shared import scoring
from au_pipeline.pipelines.shared.prediction import each_fold, probability_table
from au_pipeline.pipelines.shared.variants import score_variants
from au_pipeline.reporting.score_tables import au_variant_columns, variant_column

if TYPE_CHECKING:
    from au_pipeline.methods.piap_df.method import PiapDf


@dataclass(frozen=True)
class Row:
    """``dataset`` holds the row's trainings; ``paper_f1`` is the paper's mean F1 on BP4D."""

    title: str
    dataset: str
    paper_f1: float


ROWS = {
    "plain": Row("Encoder alone", "plain_encoder", 0.577),
    "pi_stage_2": Row("PI stage 2", "refined_pi_generator", 0.605),
    "pi_stage_3": Row("PI stage 3", "pi_encoder", 0.639),
    "ap": Row("AP", "ap_encoder", 0.619),
    "df": Row("DF", "plain_student", 0.594),
    "piap": Row("PIAP", "piap_encoder", 0.641),
    "piap_df": Row("PIAP-DF", "df_student", 0.644),
}


def train_plain(method: PiapDf, *inputs: Any) -> Trainings:
    return training_nodes.train_encoder(method.keeping(pi=False, ap=False), *inputs)


def train_with_pi(method: PiapDf, *inputs: Any) -> Trainings:
    return training_nodes.train_encoder(method.keeping(pi=True, ap=False), *inputs)


def train_with_ap(method: PiapDf, *inputs: Any) -> Trainings:
    return training_nodes.train_encoder(method.keeping(pi=False, ap=True), *inputs)


def train_plain_student(method: PiapDf, *inputs: Any) -> Trainings:
    return training_nodes.train_student(method.keeping(pi=False, ap=False), *inputs)


def predict_and_probe(
    method: PiapDf, frames: pd.DataFrame, identity: Trainings, **rows: Trainings
) -> tuple[dict[str, pd.DataFrame], dict[str, pd.DataFrame]]:
    """Each row's probabilities, and how much its AU vectors say about who each test person is."""
    from au_pipeline.evaluation.identity import probe_identity

    probabilities, probes = {}, {}
    for row, trainings in rows.items():
        if row in ("df", "piap_df") and not method.settings.use_feedback:
            continue
        load = method.load_joint if row == "pi_stage_2" else method.load_encoder
        tables, named = [], []
        for trained, part in each_fold(frames, trainings, ROWS[row].title):
            values, vectors = method.encode(load(trained), part)
            is_test = (part["part"] == "test").to_numpy()
            tables.append(probability_table(part, values, trained.outputs))
            identities = method.identity_vectors(part, identity[part["fold"].iloc[0]]).astype("float32")
            named.append(probe_identity(vectors[is_test], identities[is_test], part["subject"].to_numpy()[is_test]))
        probabilities[row], probes[row] = pd.concat(tables, ignore_index=True), pd.concat(named)
    return probabilities, probes


def score_rows(
    probabilities: dict[str, pd.DataFrame],
    probes: dict[str, pd.DataFrame],
    fold_frames: FoldFrames,
    labels: pd.DataFrame,
    folds: dict[str, Fold],
    corpus: CorpusSummary,
    findings: dict[str, Any],
    seed: int,
) -> tuple[dict[str, Any], pd.DataFrame]:
    """The full method's metrics and predictions, with every row's scores under ``variants``."""
    titles = {name: row.title for name, row in ROWS.items()}
    variants, pooled = score_variants(probabilities, titles, fold_frames, labels, folds, seed)
    for row, variant in variants.items():
        variant["mean"] |= mean_over_people(probes[row], seed) | {"paper_f1": ROWS[row].paper_f1}
    full = pooled.get("piap_df", pooled["piap"])
    mean = variants["piap"]["mean"]
    columns = [
        *au_variant_columns(mean),
        variant_column("Identity probe", "identity_probe", mean["identity_chance"]),
        variant_column("Identity cosine", "identity_cosine"),
        variant_column("Paper's F1", "paper_f1"),
    ]
    metrics = scoring.score(full, folds, corpus, findings, seed)
    return metrics | {"variants": variants, "variant_columns": columns}, full


def write_report(metrics: dict[str, Any]) -> str:
    from au_pipeline.reporting.pages import ablation_page

    return ablation_page("PIAP-DF ablation", metrics, "piap_df_ablation.html")
