"""Discrete feedback (DF): a student learns from a teacher's guesses, and its progress grades the teacher."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from au_pipeline.methods.piap_df.losses import total
from au_pipeline.methods.piap_df.settings import FeedbackSettings
from au_pipeline.training.loop import descend


def step_student(
    student: nn.Module, optimiser: Optimizer, loss: Tensor, labelled_loss: Callable[[], Tensor], estimate: str
) -> Tensor:
    r"""Step down ``loss``, the student's loss on pseudo-labels, and return how much that helped.

    The paper's feedback is :math:`\nabla L(\xi'; l) \cdot g_u`. Only its sign is used, so
    ``loss_difference`` takes :math:`L(\xi; l) - L(\xi'; l)`, which needs no backward pass, and ``gradient``
    takes :math:`\nabla L(\xi'; l) \cdot (\xi - \xi')`. True labels never move the student.
    """
    student.eval()  # or the labelled batch would move the batch-norm statistics
    if estimate == "loss_difference":
        with torch.no_grad():
            before = labelled_loss()
        descend(optimiser, loss)
        with torch.no_grad():
            return before - labelled_loss()
    parameters = [parameter for parameter in student.parameters() if parameter.requires_grad]
    starts = [parameter.detach().clone() for parameter in parameters]
    descend(optimiser, loss)
    slopes = torch.autograd.grad(labelled_loss(), parameters, materialize_grads=True)
    moves = (start - parameter.detach() for start, parameter in zip(starts, parameters, strict=True))
    return torch.stack([(slope * move).sum() for slope, move in zip(slopes, moves, strict=True)]).sum()


def discretise(feedback: Tensor, settings: FeedbackSettings) -> Tensor:
    """The reward where feedback is positive, the penalty where negative, and at random 0."""
    is_kept = (torch.rand(feedback.shape) >= settings.drop_rate).to(feedback.device)
    return is_kept * ((feedback > 0) * settings.reward + (feedback < 0) * settings.penalty)


def teacher_loss(unlabelled: dict[str, Tensor], labelled: dict[str, Tensor], grade: Tensor, scales: str) -> Tensor:
    """``s L(u) + L(l)``. With ``scales`` "au", s leaves alone the terms whose targets are not guesses."""
    graded = {name: grade * term if scales == "all" or name == "au_loss" else term for name, term in unlabelled.items()}
    return total(graded) + total(labelled)
