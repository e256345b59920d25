from dataclasses import replace

import pytest
import torch
from torch import nn

from au_pipeline.methods.piap_df.feedback import discretise, step_student, teacher_loss
from au_pipeline.methods.piap_df.settings import FeedbackSettings
from au_pipeline.training.losses import au_loss
from au_pipeline.training.shares import Shares

PAPER = FeedbackSettings("loss_difference", "all", 1.0, -0.1, 0.05, 0.05, 0.5)
NEVER_DROPPED = replace(PAPER, drop_rate=0)
ESTIMATES = ["loss_difference", "gradient"]
CHANCE = torch.tensor(0.5)


def feedback_of(student, optimiser, loss, labelled_loss, estimate):
    loss.backward()
    return step_student(student, optimiser, Shares([None], [1.0]), lambda _: labelled_loss(), estimate)


@pytest.mark.parametrize("estimate", ESTIMATES)
def test_feedback_on_quadratic_losses_is_exact(estimate):
    torch.manual_seed(0)
    start, pseudo_target, true_target = torch.randn(3, 6, dtype=torch.float64)
    student, rate = nn.ParameterList([start.clone()]), 0.3

    def loss(target):
        return (student[0] - target).square().sum() / 2

    optimiser = torch.optim.SGD(student.parameters(), rate)
    measured = feedback_of(student, optimiser, loss(pseudo_target), lambda: loss(true_target), estimate)

    slope = start - pseudo_target
    moved = start - rate * slope
    papers_feedback = (moved - true_target) @ slope
    curvature = rate**2 * slope @ slope / 2 if estimate == "loss_difference" else 0
    assert measured.item() == pytest.approx(float(rate * papers_feedback + curvature), abs=1e-12)
    torch.testing.assert_close(student[0].detach(), moved)  # the true target had no part in the step


@pytest.mark.parametrize("estimate", ESTIMATES)
@pytest.mark.parametrize(("inverted", "grade"), [(False, 1), (True, -0.1)])
def test_true_guesses_are_rewarded_and_inverted_ones_penalised(estimate, inverted, grade):
    torch.manual_seed(0)
    inputs, labels = torch.randn(32, 5), torch.randint(2, (32, 3)).float()
    student = nn.Linear(5, 3, bias=False)
    nn.init.zeros_(student.weight)
    loss = au_loss(student(inputs), 1 - labels if inverted else labels)
    optimiser = torch.optim.SGD(student.parameters(), 0.01)
    feedback = feedback_of(student, optimiser, loss, lambda: au_loss(student(inputs), labels), estimate)
    assert discretise(feedback, CHANCE, NEVER_DROPPED).item() == pytest.approx(grade)


@pytest.mark.parametrize("estimate", ESTIMATES)
def test_the_labelled_batch_leaves_the_batch_statistics_alone(estimate):
    student = nn.BatchNorm1d(2)
    loss = student(torch.ones(4, 2)).sum()
    optimiser = torch.optim.SGD(student.parameters(), 0.01)
    feedback_of(student, optimiser, loss, lambda: student(torch.full((4, 2), 100.0)).sum(), estimate)
    assert student.running_mean.tolist() == pytest.approx([0.1, 0.1])


def test_one_grade_in_twenty_is_dropped_and_no_feedback_is_no_grade():
    torch.manual_seed(0)
    grades = discretise(torch.tensor(2.0), torch.rand(10_000), PAPER)
    assert set(grades.tolist()) == {0, 1}
    assert (grades == 0).float().mean().item() == pytest.approx(0.05, abs=0.01)
    assert discretise(torch.tensor(0.0), CHANCE, NEVER_DROPPED) == 0


@pytest.mark.parametrize(
    ("grade", "scales", "slope"),
    [(0, "all", 100), (1, "all", 111), (-0.1, "all", 98.9), (-0.1, "au", 109.9)],
)
def test_the_teacher_adds_the_graded_gradient_to_the_supervised_one(grade, scales, slope):
    weight = torch.tensor(1.0, requires_grad=True)
    unlabelled, labelled = {"au_loss": weight * 1, "pi_loss": weight * 10}, {"au_loss": weight * 100}
    teacher_loss(unlabelled, labelled, torch.tensor(grade), scales).backward()
    assert weight.grad.item() == pytest.approx(slope)
