"""Training the rows that PIAP-DF itself does not pass through, and predicting with all seven."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from au_pipeline.evaluation.metrics import mean_over_people
from au_pipeline.pipelines.piap_df import training_nodes
from au_pipeline.pipelines.shared.by_fold import Trainings
from au_pipeline.pipelines.shared.prediction import each_fold, probability_table
from au_pipeline.pipelines.shared.variants import Ablation, Variant
from au_pipeline.reporting.score_tables import variant_column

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
    method: PiapDf, frames: pd.DataFrame, identity: Trainings, findings: dict[str, Any], **rows: Trainings
) -> Ablation:
    """Each row's probabilities, and how much its AU vectors say about who each test person is."""
    from au_pipeline.evaluation.identity import probe_identity

    variants = {}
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
        mean = mean_over_people(pd.concat(named), method.trainer.seed) | {"paper_f1": ROWS[row].paper_f1}
        variants[row] = Variant(ROWS[row].title, pd.concat(tables, ignore_index=True), mean)
    columns = [
        variant_column("Identity probe", "identity_probe", variants["piap"].mean["identity_chance"]),
        variant_column("Identity cosine", "identity_cosine"),
        variant_column("Paper's F1", "paper_f1"),
    ]
    return Ablation(variants, findings, columns)


def write_report(metrics: dict[str, Any]) -> str:
    from au_pipeline.reporting.pages import ablation_page

    return ablation_page("PIAP-DF ablation", metrics, "piap_df_ablation.html")
