import numpy as np
import pandas as pd
import pytest
import torch

from au_pipeline.ensembles.open_model import evidence
from au_pipeline.ensembles.open_model.cuts import choose_cuts
from au_pipeline.ensembles.open_model.examples.targets import PRESENCE, SIDES, TARGETS
from au_pipeline.ensembles.open_model.losses import target_losses, twin_loss
from au_pipeline.ensembles.open_model.mixing import Pairs, sampling_weights
from au_pipeline.ensembles.open_model.selection import default_outputs
from au_pipeline.ensembles.open_model.settings import Bar, DecisionSettings, Mix

BAR = Bar(auc=0.8, positives=30, recall=0.25, mirror_move=0.05, asymmetry_correlation=0.7, right_side=0.9)
DECISIONS = DecisionSettings(
    0.3, 2, neutral_alarms=0.02, rare_alarms=0.1, expression_alarms=0.05, hold=0, settling_seconds=0
)


def table(rows, **columns):
    return pd.DataFrame(0.0, range(rows), [*TARGETS, *evidence.PRESENT]).assign(**columns)


def test_unknown_targets_teach_nothing():
    outputs = torch.randn(3, len(TARGETS), requires_grad=True)
    targets = torch.full_like(outputs, torch.nan)
    targets[0, TARGETS.index("AU12")] = 1
    sum(target_losses(outputs, targets).values()).backward()
    assert outputs.grad.nonzero().tolist() == [[0, TARGETS.index("AU12")]]


def test_a_smile_lifts_absent_cheeks_a_little_and_leaves_unknown_ones_alone():
    rows = table(3, AU06=[0, 0, np.nan], AU12=[0, 1, 1])[TARGETS]
    outputs = torch.full(rows.shape, -4.0, requires_grad=True)
    target_losses(outputs, torch.tensor(rows.to_numpy(np.float32)))["au_loss"].backward()
    assert outputs.grad[:, TARGETS.index("AU06")].sign().tolist() == [1, -1, 0]


def test_only_twins_must_agree():
    outputs = torch.tensor([0.0, 3, 0, 9])[:, None].expand(-1, len(TARGETS))
    assert twin_loss(outputs, torch.tensor([True, False])) == 2.5
    assert twin_loss(outputs, torch.tensor([False, False])) == 0


def test_a_photograph_is_paired_with_a_view_of_itself_and_kinds_keep_their_shares():
    examples = table(8, kind=["original", "copy", "copy", "moved", "original", "moved", "rendered", "rendered"])
    pairs = Pairs(examples, Mix(photographs=0.2, moved=0.3, rendered=0.5, rare_weight=1))
    rows, are_twins = pairs.draw(np.random.default_rng(0).random((5000, 2), np.float32))
    assert set(map(tuple, rows.reshape(-1, 2)[are_twins])) == {*np.ndindex(3, 3), (4, 4)}
    assert np.bincount(rows) / len(rows) == pytest.approx([0.05] * 3 + [0.15, 0.05, 0.15, 0.25, 0.25], abs=0.015)


def test_each_kind_has_its_share_and_rare_photographs_count_more():
    examples = table(24, kind=["original"] * 10 + ["copy"] * 10 + ["moved"] * 3 + ["rendered"], AU01=[1] + [0] * 23)
    weights = sampling_weights(examples, Mix(photographs=0.2, moved=0.3, rendered=0.5, rare_weight=3))
    assert [weights[:20].sum(), weights[20:23].sum(), weights[23]] == pytest.approx([0.2, 0.3, 0.5])
    assert weights[0] == pytest.approx(3 * weights[1])


def test_a_cut_rises_until_neutral_faces_are_quiet():
    truth = np.repeat([0, 1], 101)
    logits = np.tile(np.r_[np.linspace(-5, 5, 101), np.linspace(0, 4, 101)][:, None], len(TARGETS))
    validation = table(202, kind="original", AU12=truth)
    for_f1, quiet = (
        pd.Series(choose_cuts(logits, validation.assign(expression_neutral=neutral), DECISIONS), TARGETS)
        for neutral in (0, 1 - truth)
    )
    assert for_f1["AU12"] < 1
    assert quiet[["AU12", "AU12_left", "AU12_right"]].tolist() == pytest.approx([4.8] * 3)


def test_what_is_too_rare_to_tune_on_is_cut_at_a_rate_of_false_alarms():
    logits = table(101, AU15=np.arange(101), expression_anger=np.arange(101) - 100, expression_happiness=2)[TARGETS]
    validation = table(101, kind="original", expression_happiness=1)
    cuts = pd.Series(choose_cuts(logits.to_numpy(), validation, DECISIONS), TARGETS)
    assert cuts[["AU15", "expression_anger", "expression_happiness"]].tolist() == pytest.approx([90, -7, 0])


def test_scores_by_hand():
    readings = table(5, person=list("aabcd"), AU12=[0.9, 0.4, 0.6, 0.1, 0.99], AU12_present=[1, 0, 1, 0, 1])
    scores = evidence.against_smiles(readings, pd.Series([1, 1, 0, 0, np.nan]), seed=0)
    expected = {"auc": 0.75, "recall": 0.5, "false_alarms": 0.5, "accuracy": 0.5, "positives": 2, "positive_people": 1}
    assert {name: scores[name] for name in expected} == expected


def test_a_mirror_is_compared_with_the_other_side():
    before = table(2, success=1, AU12_left=[0.9, 0.2], AU12_right=[0.1, 0.3])
    swapped = before.rename(columns={"AU12_left": "AU12_right", "AU12_right": "AU12_left"})
    assert evidence.under_change(before, swapped, is_mirror=True)["mean_move"]["AU12_left"] == 0
    assert evidence.under_change(before, before, is_mirror=True)["asymmetry_correlation"]["AU12"] == pytest.approx(-1)


def test_a_switch_from_clearly_off_is_counted_apart():
    before = table(4, success=1, AU12=[0.1, 0.45, 0.45, 0.9], AU12_present=[0, 0, 0, 1])
    found = evidence.under_change(before, before.assign(AU12_present=[1, 1, 0, 1]), is_mirror=False)
    assert (found["switched_on"]["AU12"], found["switched_on_from_clearly_off"]["AU12"]) == (0.5, 0.25)


def test_a_set_is_scored_against_its_own_negatives():
    smiles = [1] * 10 + [0] * 20
    labels = table(30, set=["grim"] * 20 + ["mild"] * 10, AU12=smiles, expression="")
    readings = table(30, person=range(30), AU12=[0.8] * 10 + [0.9] * 10 + [0.1] * 10, expression="")
    found = evidence.within_sets(readings, labels, seed=0)
    assert (list(found["grim"]), found["grim"]["AU12"]["auc"], found["mild"]) == (["AU12"], 0, {})


def test_flicker_is_counted_within_each_video():
    found = evidence.flicker(table(6, success=1, input=list("aaabbb"), AU12_present=[0, 1, 0, 1, 1, 1]))
    assert (found["switches"]["AU12"], found["videos_with_on_and_off"]["AU12"], found["switches"]["AU01"]) == (2, 1, 0)


def test_only_what_passes_is_shown():
    labelled = {au: {"auc": None, "positives": 0} for au in PRESENCE}
    labelled |= {"AU01": {"auc": 0.99, "positives": 29}, "AU04": {"auc": 0.79, "positives": 99}}
    labelled |= {"AU05": {"auc": 0.99, "positives": 99, "recall": 0.24}}
    labelled |= {name: {"auc": 0.8, "positives": 30, "recall": 0.25} for name in ("AU02", "AU12", "expression_neutral")}
    mirrored = {"mean_move": dict.fromkeys(SIDES, 0.01), "asymmetry_correlation": {"AU02": 0.2, "AU12": 0.9}}
    one_sided = {au: {"right_side": 1} for au in ("AU02", "AU12")}
    shown = default_outputs({"labelled": labelled, "changes": {"mirrored": mirrored}, "one_sided": one_sided}, BAR)
    assert shown == [
        "AU02",
        "AU12",
        "AU12_left",
        "AU12_right",
        "AU02_intensity",
        "AU12_intensity",
        "expression_neutral",
    ]
