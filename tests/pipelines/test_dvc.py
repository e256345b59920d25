import json
import shutil

import pytest
import yaml
from kedro.framework.project import pipelines

from au_pipeline.pipelines.dvc_stages import FILES, generate, stage_tag
from au_pipeline.pipelines.methods import ABLATIONS, METHODS, MODELS

SMOKE = "dvc/smoke/dvc.yaml"


@pytest.fixture(scope="module")
def texts(pytestconfig):
    return generate(pytestconfig.rootpath)


def test_the_committed_stages_are_those_of_the_graph(pytestconfig, texts):
    for file, text in texts.items():
        assert (pytestconfig.rootpath / file).read_text() == text, "run `make dvc-stages`"


@pytest.mark.parametrize("name", MODELS + ABLATIONS)
def test_each_node_is_in_one_stage_and_only_files_pass_between_stages(texts, name):
    stages = yaml.safe_load(texts["dvc.yaml"])["stages"] | yaml.safe_load(texts["dvc/ablation/dvc.yaml"])["stages"]
    first, second = (pipelines[stage].only_nodes_with_tags(stage_tag(stage)) for stage in ("prepare", name))
    assert sorted(first.nodes + second.nodes) == sorted(pipelines[name].nodes)
    passed = [path for path in stages[name]["deps"] if path in stages["prepare"]["outs"]]
    assert len(passed) == len(first.all_outputs() & second.inputs() - {"aligned_faces"}) > 0  # which DVC does not cache


def test_a_stage_depends_on_the_source_that_it_runs_and_on_no_other_methods(texts):
    stages = yaml.safe_load(texts["dvc.yaml"])["stages"]
    for method in METHODS:
        users = {name for name, stage in stages.items() if f"src/au_pipeline/methods/{method.name}" in stage["deps"]}
        assert users == {method.name, *["fusion"] * (method.name == "cjcrf")}  # whose RBM it borrows
    assert "src/au_pipeline/faces" in stages["prepare"]["deps"]
    assert not [stage for stage in stages.values() if "src/au_pipeline/inference" in stage["deps"]]


def test_a_second_repro_does_nothing(project):
    assert "didn't change, skipping" in project.second_output and "kedro run" not in project.second_output
    assert FILES[SMOKE][1] == ["prepare", *MODELS, "compare"]


def test_a_training_parameter_outdates_only_the_training_stage(project):
    file = project.path / "conf/base/parameters_piap_df.yml"
    original = file.read_text()
    try:
        file.write_text(original.replace("drop_rate: 0.05", "drop_rate: 0.5"))
        status = json.loads(project.run("dvc", "status", "--json", SMOKE))
        # Not "changed outs": other tests add shards of other crop recipes to preparation's folder.
        outdated = [stage for stage, changes in status.items() if any("changed deps" in change for change in changes)]
        assert outdated == [f"{SMOKE}:piap_df"]
    finally:
        file.write_text(original)


def test_metrics_show(project):
    assert "f1_rendered" in project.run("dvc", "metrics", "show", project.reporting("smoke") / "headline.json")


def test_plots_show(project):
    file = project.reporting("smoke") / "breakdown.csv"
    plot = project.run("dvc", "plots", "show", file, "-t", "bar_horizontal", "-x", "f1", "-y", "label", "--show-vega")
    assert len({bar["label"] for bar in json.loads(plot)["data"]["values"]}) == 17


def test_push_and_pull_through_a_folder(project, tmp_path):
    model = project.models("smoke") / "model"
    before = (model / "encoder.onnx").read_bytes()
    project.run("dvc", "remote", "add", "--local", "--default", "folder", tmp_path)
    project.run("dvc", "push", SMOKE)
    shutil.rmtree(model)
    shutil.rmtree(project.path / ".dvc/cache")
    project.run("dvc", "pull", SMOKE)
    assert (model / "encoder.onnx").read_bytes() == before
