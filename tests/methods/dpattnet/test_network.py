from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from au_pipeline.methods.dpattnet.network import Attention, Network, PatchEncoder
from au_pipeline.methods.dpattnet.patches import CANVAS_CORNERS, crop_side, patch_windows


def settled(network):
    """In evaluation mode, with statistics that are not the identity."""
    for norm in network.modules():
        if isinstance(norm, nn.BatchNorm2d):
            norm.running_mean.uniform_(0, 0.2)
            norm.running_var.uniform_(0.02, 0.1)
            norm.weight.data.uniform_(-1, 1)
    return network.eval()


@pytest.mark.parametrize(("in_time", "count"), [(False, 467_580), (True, 3_268_860)])
def test_encoders_have_the_papers_number_of_parameters(paper, in_time, count):
    assert sum(weights.numel() for weights in PatchEncoder(paper.sizes, in_time).parameters()) == count


def test_too_short_a_clip_or_too_small_a_patch_is_refused(paper):
    assert replace(paper.sizes, frames=13).last_frames == 1
    with pytest.raises(ValueError, match=r"12 frames are too short.*at least 13"):
        replace(paper.sizes, frames=12)
    with pytest.raises(ValueError, match="35 px are too small"):
        replace(paper.sizes, patch=35)


def test_an_encoder_equals_the_textbook_layers_on_each_clip(small):
    torch.manual_seed(0)
    encoder, layers = settled(PatchEncoder(small.sizes, True)), []
    for layer in list(encoder)[:-1]:
        norm = nn.BatchNorm3d(layer.norm.num_features)
        norm.load_state_dict(layer.norm.state_dict())
        layers += [layer.convolution, nn.ReLU(), norm, nn.MaxPool3d((1, 2, 2))]
    last, linear = encoder[-1].convolution, nn.Linear(4 * 8, 5)
    linear.load_state_dict({"weight": last.weight.flatten(1), "bias": last.bias})
    textbook, sequences = nn.Sequential(*layers, nn.Flatten(), linear).eval(), torch.rand(2, 3, 24, 22, 22)
    by_clip = torch.stack([textbook(sequences[:, :, t : t + 20]) for t in range(5)], dim=2)
    torch.testing.assert_close(encoder(sequences).flatten(2), by_clip)


@pytest.mark.parametrize(("softmax", "share"), [(False, 1 / 2), (True, 1 / 9)])
def test_a_zero_context_halves_the_sum_or_takes_the_mean(softmax, share):
    attention, codes = Attention(3, 6, softmax), torch.randn(4, 9, 6)
    attention.context.data.zero_()
    torch.testing.assert_close(attention(codes)[0], (share * codes.sum(dim=1)).relu() @ attention.weight.T)


def test_attention_is_the_papers_formula():
    attention, codes = Attention(3, 6, False), torch.randn(1, 9, 6)
    projection = attention.projection[12:]
    expected = torch.stack([(attention.context[2] @ (projection @ code).tanh()).sigmoid() for code in codes[0]])
    torch.testing.assert_close(attention(codes)[1][0, 2], expected)


@pytest.mark.parametrize("softmax", [False, True])
def test_only_softmax_makes_patches_compete(softmax):
    attention, codes = Attention(3, 6, softmax), torch.randn(4, 9, 6)
    changed = codes.clone()
    changed[:, 0] += 1
    assert torch.equal(attention(codes)[1][..., 1:], attention(changed)[1][..., 1:]) != softmax


def test_each_patch_is_the_papers_square_of_the_canvas():
    canvas = np.stack(np.meshgrid(np.arange(512), np.arange(512)), axis=-1)
    crop = canvas[124 : 124 + crop_side(125), 92 : 92 + crop_side(125)]
    means = [crop[window].mean(axis=(0, 1)) for window in patch_windows(125)]
    np.testing.assert_array_equal(means, np.array(list(CANVAS_CORNERS.values())) + 62)


def test_patches_of_any_size_lie_in_their_crop():
    for patch in range(13, 391):
        for span in np.ravel(patch_windows(patch)):
            assert 0 <= span.start < span.stop <= crop_side(patch) <= 1024


@pytest.mark.parametrize("branches", ["both", "3d", "2d"])
def test_a_target_depends_on_its_clip_and_no_other_frame(small, branches):
    torch.manual_seed(0)
    network = settled(Network(replace(small, branches=branches), 2))
    sequence = torch.rand(1, 3, network.frames + 2, *[crop_side(22)] * 2, requires_grad=True)
    network(sequence)[0][1].sum().backward()
    reached = sequence.grad.abs().sum(dim=(0, 1, 3, 4)) > 0
    assert reached.tolist() == [False, *[True] * (1 if branches == "2d" else 20), False]
