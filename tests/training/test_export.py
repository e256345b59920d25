import numpy as np
import torch
from torch import nn

from au_pipeline.bundle.onnx_runner import open_session
from au_pipeline.training.augmentation import as_images
from au_pipeline.training.export import INPUT_NAME, Exporter

CROPS = np.random.default_rng(0).integers(0, 256, (3, 8, 8, 3), np.uint8)


class Network(nn.Sequential):
    def __init__(self, outputs):
        super().__init__(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.Flatten(), nn.Linear(144, outputs), nn.Sigmoid())
        self[1].running_mean.normal_()
        self.register_buffer("unsaved", torch.randn(1), persistent=False)

    def forward(self, crop):
        return super().forward(as_images(crop) + self.unsaved)


def test_folds_share_a_trace_and_keep_their_own_weights(monkeypatch):
    torch.manual_seed(0)
    traced, export = [], torch.onnx.export
    monkeypatch.setattr(
        torch.onnx, "export", lambda one, *more, **named: traced.append(one) or export(one, *more, **named)
    )
    exporter, networks = Exporter(), [Network(2), Network(2), Network(3)]
    files = [exporter.on_crops(network, CROPS) for network in networks]
    assert traced == [networks[0], networks[2]]
    for network, file in zip(networks, files, strict=True):
        expected = network(torch.from_numpy(CROPS)).detach()
        np.testing.assert_allclose(open_session(file).run(None, {INPUT_NAME: CROPS})[0], expected, atol=1e-6)
    assert files[1] == Exporter().on_crops(networks[1], CROPS)
