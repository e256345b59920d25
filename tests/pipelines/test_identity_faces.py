from dataclasses import replace

import pandas as pd
from PIL import Image

from au_pipeline.pipelines.prepare.corpus_nodes import add_auxiliary_people
from au_pipeline.pipelines.tgan_affc.fold_nodes import choose_faces


def test_the_identity_branch_takes_the_first_auxiliary_people_or_else_training_people(parameters):
    settings = replace(parameters()["tgan_affc"], identity_people=2)
    auxiliary = pd.DataFrame({"person": list("zyxa"), "role": ["identity"] * 3 + ["landmarks"]})
    folds = {"0": pd.DataFrame({"person": list("pqqrrrvvvv"), "part": ["train"] * 6 + ["validation"] * 4})}
    assert set(choose_faces(auxiliary, folds, settings)["0"]["person"]) == {"x", "y"}
    assert set(choose_faces(auxiliary[3:], folds, settings)["0"]["person"]) == {"q", "r"}


def test_only_the_first_people_of_a_large_identity_corpus_are_prepared(parameters, tmp_path):
    for person in ("0000100", "0000045", "0000099"):
        (tmp_path / "casia" / person).mkdir(parents=True)
        Image.new("L", (8, 8), int(person)).save(tmp_path / "casia" / person / "001.jpg")
    auxiliary = {"landmarks": None, "identity": f"casia_webface:{tmp_path / 'casia'}", "most_identities": 2}
    given = parameters(auxiliary=auxiliary, preparation={"workers": 1})
    settings = [given[name] for name in ("auxiliary", "rendering", "preparation")]
    files = add_auxiliary_people(pd.DataFrame(), *settings, tmp_path, tmp_path / "shards")
    assert files["person"].tolist() == ["casia_webface/0000045", "casia_webface/0000099"]
