from dataclasses import replace

import pytest
import torch

from au_pipeline.errors import UserError
from au_pipeline.training.hardware import pick_device


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_the_fastest_device_present_is_chosen(parameters, monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    settings = parameters()["trainer"]
    assert pick_device(settings).type == chosen
    if not cuda:
        with pytest.raises(UserError, match=r"trainer\.device=auto"):
            pick_device(replace(settings, device="cuda"))
