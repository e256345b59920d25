import numpy as np
import pandas as pd
import pytest

from au_pipeline.crops.store import CropStore, write_shard
from au_pipeline.errors import UserError


@pytest.mark.parametrize(("encoding", "tolerance"), [("raw", 0), ("jpeg", 2)])
def test_crops_come_back_by_slot_in_any_order(tmp_path, encoding, tolerance):
    colours = np.random.default_rng(0).integers(256, size=(600, 1, 1, 3), dtype=np.uint8)
    crops = np.tile(colours, (1, 32, 32, 1))
    write_shard(tmp_path / "a", (None if slot == 1 else crop for slot, crop in enumerate(crops)), 32, encoding)
    slots = [599, 0, 256, 2, 0]
    read = CropStore(tmp_path).read(pd.DataFrame({"shard": "a", "slot": slots}))
    np.testing.assert_allclose(read.astype(int), crops[slots], atol=tolerance)


def test_a_damaged_shard_is_named(tmp_path):
    (tmp_path / "a").write_bytes(b"not arrow")
    with pytest.raises(UserError, match="missing or damaged"):
        CropStore(tmp_path).read(pd.DataFrame({"shard": ["a"], "slot": [0]}))
