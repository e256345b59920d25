"""Parts with a memory, through a bundle that counts the frames that it has seen of each face."""

import json

import numpy as np
import onnx
import pytest
from onnx.parser import parse_model

from au_pipeline import Detector
from au_pipeline.bundle.history import Memory
from au_pipeline.bundle.manifest import Input, Manifest, Part, write_manifest
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.errors import UserError

COUNTER = """
<ir_version: 8, opset_import: ["" : 17]>
counter (uint8[1, 32, 32, 3] crop, bool fresh, float[1, 1] state) => (float[1, 1] seen, float[1, 1] next)
<float zero = {0}, float one = {1}>
{
    before = Where(fresh, zero, state)
    seen = Add(before, one)
    next = Identity(seen)
}
"""


def counter(folder, memory):
    onnx.save(parse_model(COUNTER), folder / "a.onnx")
    part = Part("counter", "onnx", "a.onnx", [Input("crop", "crop", CropRecipe(32, 0.0))], ["seen"], memory)
    write_manifest(Manifest("counter", ["seen"], {}, [part], "none", False, "nothing", [], {}), folder)
    return Detector.load(folder)


def test_each_face_has_its_own_memory_and_loses_it_with_its_track(tmp_path, pictures):
    blank = np.zeros_like(pictures[0])
    frames = [np.hstack([one, blank if 10 <= n < 14 else one[:, ::-1]]) for n, one in enumerate(pictures[:40])]
    faces = counter(tmp_path, Memory(30, 20)).detect(np.array(frames)).query("success == 1")
    left, right = (faces[(faces["box_x"] < blank.shape[1]) == side] for side in (True, False))
    assert left["seen"].tolist() == list(range(1, 41))
    again = len(right) - 10
    assert again > 10
    assert right["seen"].tolist() == [*range(1, 11), *range(1, again + 1)]


@pytest.mark.parametrize(("rate", "last"), [(10, 4), (30, 10), (60, 19)])
def test_a_video_is_resampled_to_the_models_rate(tmp_path, pictures, rate, last):
    detector = counter(tmp_path, Memory(rate, 20))
    for _ in range(2):  # nothing is kept from one input to the next
        assert detector.detect(np.array(pictures[:10]), frame_rate=30)["seen"].iloc[-1] == last


def test_a_part_whose_memory_is_not_declared_is_refused(tmp_path, real_data):
    with pytest.raises(UserError, match=r"damaged .a\.onnx does not take the inputs"):
        counter(tmp_path, None)


def test_a_bundle_of_format_1_gives_the_same_table(tmp_path, contrast_bundle, detector, pictures):
    fields = json.loads((contrast_bundle / "model.json").read_text()) | {"format_version": 1}
    inputs = [{"name": "crop", "kind": "crop", "recipe": {"size": 32, "margin": 0.1}}]
    fields["parts"] = [
        {"name": "linear", "runner": "onnx", "file": "a.onnx", "inputs": inputs, "outputs": fields["outputs"]}
    ]
    (tmp_path / "model.json").write_text(json.dumps(fields))
    (tmp_path / "a.onnx").write_bytes((contrast_bundle / "a.onnx").read_bytes())
    assert Detector.load(tmp_path).detect(pictures[0]).equals(detector.detect(pictures[0]))
