import tomllib

import pytest
from click.testing import CliRunner

from au_pipeline.main import main
from au_pipeline.workspace.starter import starter_names


def init(folder):
    return CliRunner().invoke(main, ["init", str(folder)], catch_exceptions=False)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_new_workspace_is_a_repository_with_telemetry_off(tmp_path, pytestconfig):
    folder = tmp_path / "new folder/aus"
    assert init(folder).exit_code == 0
    assert (folder / ".git").is_dir() and (folder / "conf/local").is_dir()
    assert "consent: false" in (folder / ".telemetry").read_text()
    config = (folder / ".dvc/config").read_text().splitlines()
    assert {"analytics = false", "check_update = false"} <= set(map(str.strip, config))
    ours, theirs = (tomllib.loads((place / "pyproject.toml").read_text()) for place in (pytestconfig.rootpath, folder))
    assert theirs["tool"]["kedro"] == ours["tool"]["kedro"] | {"source_dir": "."}


def test_other_files_and_an_enclosing_repository_are_left_alone(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "study/conf").mkdir(parents=True)
    (tmp_path / "study/conf/notes.txt").write_text("mine")
    before = contents(tmp_path)
    assert init(tmp_path / "study").exit_code == 0
    assert before.items() < contents(tmp_path).items() and not (tmp_path / "study/.git").exists()


def test_a_second_init_restores_what_is_missing_and_keeps_what_was_edited(tmp_path):
    init(tmp_path)
    (tmp_path / "conf/base/parameters.yml").write_text("seed: 7")
    before = contents(tmp_path)
    (tmp_path / "dvc.yaml").unlink()
    output = init(tmp_path).output
    assert "Wrote 1 file to" in output and "were kept: conf/base/parameters.yml\n" in output
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["pyproject.toml", ".gitignore", "dvc.yaml", "conf"])
@pytest.mark.parametrize("make", [lambda path: path.write_text("my own"), lambda path: path.symlink_to("lost")])
def test_a_file_in_the_way_stops_it_before_anything_is_written(tmp_path, name, make):
    make(tmp_path / name)
    before = contents(tmp_path)
    result = init(tmp_path)
    assert result.exit_code == 2 and name in result.output and contents(tmp_path) == before


def test_local_settings_and_credentials_are_never_packaged(tmp_path):
    for name in ("base/parameters.yml", "base/credentials.yml", "local/parameters.yml", "local/catalog.yml"):
        (tmp_path / "conf" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "conf" / name).touch()
    assert starter_names(tmp_path) == ["conf/base/parameters.yml"]
