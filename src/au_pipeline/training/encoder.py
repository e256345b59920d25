"""Any timm model as an encoder with a feature map, a pooled vector and a linear head."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import timm
import torch
from huggingface_hub import hf_hub_download
from torch import Tensor, nn

from au_pipeline.assets import OFFLINE_REMEDY, cached_folder
from au_pipeline.errors import UserError
from au_pipeline.progress import console
from au_pipeline.training.settings import EncoderSettings

_WEIGHTS = "model.safetensors"


class Encoded(NamedTuple):
    logits: Tensor  # (B, outputs)
    vector: Tensor  # (B, width)
    feature_map: Tensor  # (B, map_width, h, w)


class Encoder(nn.Module):
    """Takes ``(B, channels, size, size)`` values in [0, 1]."""

    mean: Tensor
    spread: Tensor

    def __init__(self, settings: EncoderSettings, size: int, outputs: int, channels: int = 3) -> None:
        super().__init__()
        self.backbone: Any = _create_backbone(settings, size, channels)
        for name, key in [("mean", "mean"), ("spread", "std")]:
            values = torch.tensor(self.backbone.pretrained_cfg[key]).view(1, -1, 1, 1)
            self.register_buffer(name, values if channels == 3 else values.mean(), persistent=False)
        with torch.no_grad():
            vector, feature_map = self.eval()._features(torch.zeros(2, channels, size, size))
        self.width, self.map_width = vector.shape[1], feature_map.shape[1]
        self.head = nn.Linear(self.width, outputs)
        self.train()

    def forward(self, images: Tensor) -> Encoded:
        vector, feature_map = self._features(images)
        return Encoded(self.head(vector), vector, feature_map)

    def _features(self, images: Tensor) -> tuple[Tensor, Tensor]:
        features = self.backbone.forward_features((images - self.mean) / self.spread)
        return self.backbone.forward_head(features, pre_logits=True), self._as_map(features)

    def _as_map(self, features: Any) -> Tensor:
        """Channels-first, from whichever layout the model's family uses."""
        if isinstance(features, list | tuple):  # several scales
            features = features[-1]
        if features.ndim == 3:  # tokens, of which any class tokens come first
            side = math.isqrt(max(1, features.shape[1] - getattr(self.backbone, "num_prefix_tokens", 0)))
            return features[:, -side * side :].unflatten(1, (side, side)).permute(0, 3, 1, 2)
        is_channels_last = features.shape[1] != self.backbone.num_features == features.shape[-1]
        return features.permute(0, 3, 1, 2) if is_channels_last else features


def check_encoder(settings: EncoderSettings, size: int) -> None:
    """Stop unless the encoder exists, has its weights at hand, and takes crops of this size."""
    try:
        Encoder(settings, size, 1)
    except (RuntimeError, AssertionError, ValueError) as error:
        raise UserError(
            f"The encoder {settings.name} does not take crops of {size} px ({str(error).partition(chr(10))[0]}). "
            f"It was made for crops.size={_published(settings.name).input_size[-1]}."
        ) from error


def _create_backbone(settings: EncoderSettings, size: int, channels: int) -> Any:
    options: dict[str, Any] = {"num_classes": 0, "in_chans": channels}
    if _published(settings.name).fixed_input_size:
        options["img_size"] = size
    if settings.pretrained:
        options["pretrained_cfg_overlay"] = {"file": str(fetch_weights(settings.name)), "custom_load": False}
    return timm.create_model(settings.name, pretrained=settings.pretrained, **options)


def _published(name: str) -> Any:
    try:
        if timm.is_model(name):
            return timm.models.get_pretrained_cfg(name) or timm.models.PretrainedCfg()
    except RuntimeError:  # a known model with an unknown tag
        pass
    raise UserError(f"timm has no encoder called {name!r}. Take a name from timm.list_pretrained().")


def fetch_weights(name: str) -> Path:
    """The file of an encoder's published weights, downloaded on first use."""
    published = _published(name)
    if not published.hf_hub_id:
        raise UserError(f"The encoder {name} has no published weights. Choose another, or set pretrained=false.")

    def download(folder: Path) -> None:
        console.print(f"Downloading the encoder {published.hf_hub_id}, once.")
        try:
            hf_hub_download(published.hf_hub_id, _WEIGHTS, local_dir=folder)
        except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
            raise UserError(
                f"Cannot download the encoder {published.hf_hub_id} from huggingface.co. {OFFLINE_REMEDY}"
            ) from error

    return cached_folder(f"encoders/{published.hf_hub_id}", download) / _WEIGHTS
