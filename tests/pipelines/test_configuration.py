import pytest

from au_pipeline.corpora.layouts.registry import LAYOUTS


@pytest.mark.parametrize("corpus", [{"env": "base"}, {"env": "smoke"}, {"env": "custom", "corpus": {"path": "x"}}])
def test_one_parameter_switches_to_the_papers_settings_on_any_corpus(parameters, corpus):
    values = parameters(preset="paper", **corpus)
    assert values["piap_df"].encoder.name.startswith("efficientnet_b1")
    assert values["crops"].size == values["piap_df"].maps.size == 256


def test_a_set_value_wins_over_the_preset_and_leaves_its_neighbours(parameters):
    schedules = parameters(preset="paper", piap_df={"schedules": {"joint": {"epochs": 1}}})["piap_df"].schedules
    assert (schedules.joint.epochs, schedules.joint.batch_size, schedules.encoder.epochs) == (1, 64, 12)


def test_runs_with_other_parameters_get_other_names(parameters):
    names = [parameters(**values)["run_name"] for values in ({}, {"seed": 1}, {"seed": 2}, {"seed": 1, "run_name": 7})]
    assert names[0] == "default" and names[3] == "7" and len(set(names)) == 4


def test_a_schedulers_address_does_not_name_a_run(parameters):
    cluster = {"scheduler": "tcp://127.0.0.1:8786"}
    assert parameters(preparation=cluster)["run_name"] == "default"
    with_it, without = (parameters(preparation={"raw_limit_gb": 0} | more)["run_name"] for more in (cluster, {}))
    assert with_it == without != "default"


def test_every_published_corpus_has_a_valid_environment_of_full_size(parameters, pytestconfig):
    envs = {folder.name for folder in (pytestconfig.rootpath / "conf").glob("*/")} - {
        "base",
        "local",
        "smoke",
        "custom",
        "open_model",
    }
    loaded = {env: parameters(env, corpus={"path": "x"}) for env in envs}
    assert len(loaded) == 13
    assert all(values["corpus"].name == env and values["crops"].size == 256 for env, values in loaded.items())
    for env, people in [("bp4d", 41), ("disfa", 27)]:
        assert len({name for group in loaded[env]["folds"].test_people for name in group}) == people
        assert loaded[env]["corpus"].aus == list(LAYOUTS[env].counts.present)
    assert loaded["disfa"]["corpus"].present_from == 2 and not loaded["disfa"]["piap_df"].use_feedback
    people = [loaded[env]["corpus"].people for env in ("disfa", "disfa_plus", "bp4d", "bp4d_plus")]
    assert people == ["disfa", "disfa", "bp4d", "bp4d_plus"]
