"""Every feature through each of its interfaces, at a small size and at ten times it. See docs/benchmarks.md."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import click
import predict_fixtures as fixtures
from meter import Cost, kedro_run, measure, script, use_two_cores, workspace

from au_pipeline.bundle.model import OPEN_MODEL
from au_pipeline.inference.inputs import media_files
from au_pipeline.media.kinds import is_picture
from au_pipeline.pipelines.methods import ABLATIONS, MODELS
from au_pipeline.rendering.corpus import CorpusPlan, render_corpus
from au_pipeline.reporting.comparison_files import FORMATS

_SCALES = (1, 10)
_FRAMES, _STILLS, _PEOPLE, _CODED_FRAMES, _EXPRESSIONS = 120, 15, 6, 12, 7
_CORPUS_SEED = 2718  # not the demo's
_SETTINGS = "preset=smoke,corpus.aus=[1,4,6,12,25],folds.count=2,run_name=default"
_COMMAND_LINE, _PYTHON, _KEDRO = _INTERFACES = "Command line", "Python", "Kedro"
_SESSION = """
from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project
from au_pipeline.pipelines.configuration import parse_params
bootstrap_project(".")
with KedroSession.create(env="custom", runtime_params=parse_params(sys.argv[2])) as session:
    session.run(pipeline_names=[sys.argv[1]])
"""


@dataclass(frozen=True)
class Inputs:
    video: Path
    stills: Path
    labels: Path


@dataclass(frozen=True)
class Feature:
    """Each interface has a project of its own, in which features use what earlier ones left, unless ``afresh``."""

    name: str
    commands: dict[str, list]
    afresh: bool = False


def features(given: Inputs) -> Iterator[Feature]:
    params = f"corpus.path={given.labels},{_SETTINGS}"

    def command_line(*words: str | Path) -> dict[str, list]:
        return {_COMMAND_LINE: [script("au-pipeline"), *words]}

    def python(code: str, *words: str | Path) -> dict[str, list]:
        return {_PYTHON: [sys.executable, "-c", f"import sys, au_pipeline as au\n{code}", *words]}

    def pipeline(name: str, more: str = "") -> dict[str, list]:
        return {_KEDRO: kedro_run(name, "custom", params + more)} | python(_SESSION, name, params + more)

    def predict(path: Path, table: str, *options: str, then: str = "") -> dict[str, list]:
        detect = "table = au.Detector.load().detect(sys.argv[1]); table.to_csv('python.csv')"
        return command_line("predict", path, "-o", table, *options) | python(f"{detect}\n{then}", path)

    video = given.video
    yield Feature("predict, video", predict(video, "video.csv"))
    yield Feature("predict, stills", predict(given.stills, "stills.csv"))
    yield Feature("stream", python("for result in au.Detector.load().stream(sys.argv[1]): pass", video))
    analyse = "au.summarise(table, au.find_events(table))"
    yield Feature("events and summary", predict(video, "events.csv", "--events", "--summary", then=analyse))
    at_rest = python("au.Detector.load().baseline(sys.argv[1]).save('python.json')", video)
    yield Feature("baseline", command_line("baseline", video, "-o", "rest.json") | at_rest)
    yield Feature("plot, timeline", command_line("plot", "video.csv", "-o", "timeline.html"))
    yield Feature("plot, overlay", command_line("plot", "video.csv", "-o", "overlay.mp4"))
    yield Feature("check", command_line("check", given.labels, f"--params={_SETTINGS}"))

    for name in ["prepare", *MODELS]:
        yield Feature(name, pipeline(name))
    yield Feature("piap_df, repeated", pipeline("piap_df"))
    formats = [f"--output=compare.{suffix}" for suffix in FORMATS]
    yield Feature("compare", command_line("compare", f"../{_KEDRO}/data/08_reporting", *formats) | pipeline("compare"))
    for name in ABLATIONS:
        yield Feature(name, pipeline(name))
    yield Feature("score", pipeline("score", f",model={OPEN_MODEL}"), afresh=True)


def make_inputs(work: Path, clip: Path, stills: Path, scale: int) -> Inputs:
    pictures = list(filter(is_picture, media_files([stills])))[: scale * _STILLS]
    if len(pictures) < scale * _STILLS:
        raise click.ClickException(f"{stills} has {len(pictures)} pictures, and {scale * _STILLS} are needed.")
    folder = work / f"stills-{scale}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, picture in enumerate(pictures):
        shutil.copy(picture, folder / f"{number}{picture.suffix}")
    plan = CorpusPlan(_PEOPLE, scale * _CODED_FRAMES, scale * 2, 224, _CORPUS_SEED, scale * _EXPRESSIONS)
    labels = render_corpus(plan, work / f"corpus-{scale}", "person", None)
    return Inputs(fixtures.excerpt(work, clip, _FRAMES, scale), folder, labels)


def run(feature: Feature, projects: Path) -> dict[str, Cost]:
    for interface in feature.commands if feature.afresh else ():
        shutil.rmtree(projects / interface / "data", ignore_errors=True)
    return {interface: measure(command, projects / interface) for interface, command in feature.commands.items()}


def row(name: str, sizes: list[dict[str, Cost]]) -> str:
    seconds = [" / ".join(f"{costs[one].seconds:.1f}" for costs in sizes if one in costs) for one in _INTERFACES]
    memory = " / ".join(f"{max(cost.megabytes for cost in costs.values()):,.0f}" for costs in sizes)
    return f"| {' | '.join([name, *seconds, memory])} |"


@click.command()
@click.argument("names", nargs=-1)
@click.option("--clip", required=True, type=click.Path(exists=True, path_type=Path), help="A clip of a face.")
@click.option("--stills", required=True, type=click.Path(exists=True, path_type=Path), help="150 portraits or more.")
@click.option("--work", default="build/benchmarks", type=click.Path(path_type=Path), show_default=True)
def main(names: tuple[str, ...], clip: Path, stills: Path, work: Path) -> None:
    """Print the table in Markdown, or only its rows that begin with one of the NAMES."""
    use_two_cores()
    sizes = [make_inputs(work.absolute(), clip, stills, scale) for scale in _SCALES]
    click.echo(f"| Feature | {' | '.join(f'{one}, s' for one in _INTERFACES)} | Peak MB |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        projects = [Path(scratch, str(scale)).absolute() for scale in _SCALES]
        for folder, interface in product(projects, _INTERFACES):
            workspace(folder / interface)
        for pair in zip(*map(features, sizes), strict=True):
            if pair[0].name.startswith(names or ""):
                click.echo(row(pair[0].name, list(map(run, pair, projects))))


if __name__ == "__main__":
    main()
