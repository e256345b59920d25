import pytest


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
