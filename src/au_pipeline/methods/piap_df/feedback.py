"""Discrete feedback (DF): a student learns from a teacher's guesses, and its progress grades the teacher."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from au_pipeline.methods.piap_df.losses import total
from au_pipeline.methods.piap_df.settings import FeedbackSettings
from au_pipeline.training.shares import Batch, Shares


def step_student(
    student: nn.Module, optimiser: Optimizer, labelled: Shares[Batch], loss: Callable[[Batch], Tensor], estimate: str
) -> Tensor:
    r"""Step down the gradient that the student holds, from pseudo-labels, and return how much that lowered ``loss``.

    The paper's feedback is :math:`\nabla L(\xi'; l) \cdot g_u`. Only its sign is used, so
    ``loss_difference`` takes :math:`L(\xi; l) - L(\xi'; l)`, which needs no backward pass, and ``gradient``
    takes :math:`\nabla L(\xi'; l) \cdot (\xi - \xi')`. True labels never move the student.
    """
    student.eval()  # or the labelled batch would move the batch-norm statistics
    if estimate == "loss_difference":
        before = labelled.mean(loss)
        optimiser.step()
        feedback = before - labelled.mean(loss)
    else:
        starts = {weights: weights.detach().clone() for weights in student.parameters()}
        optimiser.step()
        labelled.find_slopes(optimiser, lambda batch: {"loss": loss(batch)})
        gains = [(now.grad * (start - now.detach())).sum() for now, start in starts.items() if now.grad is not None]
        feedback = torch.stack(gains).sum()
    student.train()
    return feedback


def discretise(feedback: Tensor, chance: Tensor, settings: FeedbackSettings) -> Tensor:
    """The reward where feedback is positive and the penalty where negative, or 0 if ``chance``, in [0, 1), is low."""
    return (chance >= settings.drop_rate) * ((feedback > 0) * settings.reward + (feedback < 0) * settings.penalty)


def teacher_loss(unlabelled: dict[str, Tensor], labelled: dict[str, Tensor], grade: Tensor, scales: str) -> Tensor:
    """``s L(u) + L(l)``. With ``scales`` "au", s leaves alone the terms whose targets are not guesses."""
    graded = {name: grade * term if scales == "all" or name == "au_loss" else term for name, term in unlabelled.items()}
    return total(graded) + total(labelled)
