import pytest
import torch
from torch import nn

from au_pipeline.methods.piap_df.networks import Decoder, Generator, JointNetwork, PiapNetwork
from au_pipeline.methods.piap_df.settings import MapSettings
from au_pipeline.training.encoder import Encoder
from au_pipeline.training.settings import EncoderSettings


def test_the_paper_preset_has_the_papers_shapes(parameters):
    values = parameters(preset="paper", piap_df={"encoder": {"pretrained": False}})
    settings, size = values["piap_df"], values["crops"].size
    encoder = Encoder(settings.encoder, size, 12)
    images = torch.rand(1, 3, size, size)
    with torch.no_grad():
        encoded, maps = PiapNetwork(encoder, Decoder(settings.maps, encoder.map_width, 12)).eval()(images)
        generated = Generator(settings.maps, 12).eval()(images)
    assert encoded.feature_map.shape == (1, 1280, 8, 8)
    assert encoded.vector.shape == (1, 1280)
    assert maps.shape == generated.shape == (1, 12, 256, 256)


def test_separable_convolutions_make_the_generator_about_nine_tenths_smaller(parameters):
    generator = Generator(parameters(preset="paper")["piap_df"].maps, 12)
    pointwise = [m for m in generator.modules() if isinstance(m, nn.Conv2d) and m.kernel_size == (1, 1)]
    ordinary = sum(9 * conv.in_channels * conv.out_channels for conv in pointwise)
    assert sum(p.numel() for p in generator.parameters()) / ordinary == pytest.approx(0.11, abs=0.01)


@pytest.mark.parametrize(
    "name",
    ["test_resnet", "test_efficientnet", "test_vit", "test_convnext", "test_mambaout", "swin_tiny_patch4_window7_224"],
)
def test_any_family_of_encoder_trains_with_the_decoder_and_behind_the_generator(name):
    maps, settings, images = MapSettings(20, [4, 8], [8, 4]), EncoderSettings(name, False), torch.rand(2, 3, 64, 64)
    encoder = Encoder(settings, 64, 3)
    encoded, rebuilt = PiapNetwork(encoder, Decoder(maps, encoder.map_width, 3))(images)
    assert encoded.feature_map.shape[2] == encoded.feature_map.shape[3] < 5
    assert rebuilt.shape == (2, 3, 20, 20)
    rebuilt.sum().backward()
    assert any(p.grad is not None and p.grad.any() for p in encoder.backbone.parameters())

    joint = JointNetwork(Generator(maps, 5), Encoder(settings, 64, 5, channels=5))
    joint(images).logits.square().sum().backward()
    assert joint.generator.head.weight.grad.any()
