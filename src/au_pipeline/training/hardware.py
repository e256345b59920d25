"""Choosing the device and the precision."""

import torch

from au_pipeline.errors import UserError
from au_pipeline.training.settings import TrainerSettings


def pick_device(settings: TrainerSettings) -> torch.device:
    """The named device; for ``auto`` a GPU, else an Apple GPU, else the CPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if settings.device == "auto":
        return torch.device(next(name for name, is_present in present.items() if is_present))
    if not present[settings.device]:
        raise UserError(f"trainer.device is {settings.device}, but torch finds none. Set trainer.device=auto.")
    return torch.device(settings.device)


def uses_bfloat16(settings: TrainerSettings, device: torch.device) -> bool:
    """``auto`` takes bfloat16 only where hardware computes it: emulated, it is slower than float32."""
    if settings.precision != "auto":
        return settings.precision == "bfloat16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
