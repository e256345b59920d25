"""Choosing the device, the precision and whether to compile, and explaining what the hardware refuses."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch._dynamo.exc import TorchDynamoException

from au_pipeline.allocator import keep_freed_memory
from au_pipeline.errors import UserError
from au_pipeline.training.settings import TrainerSettings

_STEPS_WORTH_COMPILING = 10_000


def pick_device(settings: TrainerSettings) -> torch.device:
    """The named device; for ``auto`` a GPU, else an Apple GPU, else the CPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    name = next(name for name in present if present[name]) if settings.device == "auto" else settings.device
    if not present[name]:
        raise UserError(f"trainer.device is {name}, but torch finds none. Set trainer.device=auto.")
    if name == "mps" and settings.processes > 1:
        raise UserError("Apple GPUs cannot train together. Set trainer.devices=1 and trainer.nodes=1.")
    if name == "cuda" and settings.devices > 1:
        require_cards(settings.devices)
    return torch.device(name)


def require_cards(devices: int) -> None:
    if devices > torch.cuda.device_count():
        raise UserError(f"trainer.devices is {devices}, but a machine has only {torch.cuda.device_count()} GPUs.")


def uses_bfloat16(settings: TrainerSettings, device: torch.device) -> bool:
    """``auto`` takes bfloat16 only where hardware computes it: emulated, it is slower than float32."""
    if settings.precision != "auto":
        return settings.precision == "bfloat16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def compiles(settings: TrainerSettings, device: torch.device, steps: int) -> bool:
    """Compiling takes minutes, so ``auto`` does it only for a long training on a GPU."""
    if settings.compile != "auto":
        return settings.compile
    return device.type == "cuda" and steps >= _STEPS_WORTH_COMPILING


def tune_process() -> None:
    keep_freed_memory()
    torch.backends.cudnn.benchmark = True
    # TF32 has 10 bits, too few for DF's feedback and for scores that must agree with the exported model's.
    torch.backends.cudnn.allow_tf32 = False


@contextmanager
def giving_advice(title: str, settings: TrainerSettings) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise UserError(
            f"{title}: the GPU ran out of memory. Run again with trainer.accumulation={2 * settings.accumulation}, "
            "which keeps the batch size and needs about half the memory, or with more trainer.devices. "
            "`nvidia-smi` shows whether another program holds some."
        ) from error
    except TorchDynamoException as error:
        raise UserError(
            f"{title}: torch.compile failed ({str(error).strip().partition(chr(10))[0]}). It needs a C++ compiler "
            "and, on a GPU, Triton. Run again with trainer.compile=false."
        ) from error
