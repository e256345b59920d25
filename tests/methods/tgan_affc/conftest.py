import pytest


@pytest.fixture(scope="package")
def settings(parameters):
    return parameters()["tgan_affc"]
