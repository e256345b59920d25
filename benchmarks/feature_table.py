"""Every feature through each of its interfaces, at a small size and at ten times it. See docs/benchmarks.md."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import predict_fixtures as fixtures
from meter import Cost, kedro_run, measure, script, use_two_cores, workspace

from au_pipeline.bundle.model import OPEN_MODEL
from au_pipeline.inference.inputs import media_files
from au_pipeline.media.kinds import is_picture
from au_pipeline.rendering.corpus import CorpusPlan, render_corpus

_SCALES = (1, 10)
_FRAMES, _STILLS, _PEOPLE, _CODED_FRAMES, _EXPRESSIONS = 120, 15, 6, 12, 7
_CORPUS_SEED = 2718  # not the demo's
_SETTINGS = "preset=smoke,corpus.aus=[1,4,6,12,25],folds.count=2,run_name=default"
_METHODS = ("piap_df", "dpattnet", "cjcrf", "tgan_affc")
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
class Case:
    """Cases run in order in one project, so later ones use what earlier ones left, unless they start ``afresh``."""

    feature: str
    interface: str
    command: list
    afresh: bool = False


def cases(given: Inputs) -> Iterator[Case]:
    def command_line(feature: str, *words: str | Path) -> Case:
        return Case(feature, "command line", [script("au-pipeline"), *words])

    def python(feature: str, code: str, *words: str | Path, afresh: bool = False) -> Case:
        return Case(feature, "Python", [sys.executable, "-c", f"import sys, au_pipeline as au\n{code}", *words], afresh)

    def kedro(pipeline: str, more: str = "", afresh: bool = False) -> Case:
        return Case(pipeline, "Kedro", kedro_run(pipeline, "custom", params + more), afresh)

    detect = "table = au.Detector.load().detect(sys.argv[1]); table.to_csv('python.csv')"
    yield command_line("predict, video", "predict", given.video, "-o", "video.csv")
    yield python("predict, video", detect, given.video)
    yield python("predict, stream", "for result in au.Detector.load().stream(sys.argv[1]): pass", given.video)
    yield command_line("predict, stills", "predict", given.stills, "-o", "stills.csv")
    yield python("predict, stills", detect, given.stills)
    yield command_line("events and summary", "predict", given.video, "-o", "events.csv", "--events", "--summary")
    yield python("events and summary", f"{detect}; au.summarise(table, au.find_events(table))", given.video)
    yield command_line("plot, timeline", "plot", "video.csv", "-o", "timeline.html")
    yield command_line("plot, overlay", "plot", "video.csv", "-o", "overlay.mp4")

    params = f"corpus.path={given.labels},{_SETTINGS}"
    yield command_line("check", "check", given.labels, f"--params={_SETTINGS}")
    yield python("prepare", _SESSION, "prepare", params, afresh=True)
    yield kedro("prepare", afresh=True)
    yield from map(kedro, [*_METHODS, "fusion"])
    yield command_line("compare", "compare", "piap_df", "dpattnet", "cjcrf", "fusion", "-o", "compare.html")
    yield kedro("score", f",model={OPEN_MODEL}", afresh=True)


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


def run(case: Case, project: Path) -> Cost:
    if case.afresh:
        shutil.rmtree(project / "data", ignore_errors=True)
    return measure(case.command, project)


@click.command()
@click.argument("features", nargs=-1)
@click.option("--clip", required=True, type=click.Path(exists=True, path_type=Path), help="A clip of a face.")
@click.option("--stills", required=True, type=click.Path(exists=True, path_type=Path), help="150 portraits or more.")
@click.option("--work", default="build/benchmarks", type=click.Path(path_type=Path), show_default=True)
def main(features: tuple[str, ...], clip: Path, stills: Path, work: Path) -> None:
    """Print the table in Markdown, or only its rows that begin with one of the FEATURES."""
    use_two_cores()
    sizes = [make_inputs(work.absolute(), clip, stills, scale) for scale in _SCALES]
    click.echo("| Feature | Through | Small, s | Ten times, s | Small, MB | Ten times, MB |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        projects = [workspace(Path(scratch, str(scale)).absolute()) for scale in _SCALES]
        for pair in zip(*map(cases, sizes), strict=True):
            if pair[0].feature.startswith(features or ""):
                small, large = map(run, pair, projects)
                figures = f"{small.seconds:.1f} | {large.seconds:.1f} | {small.megabytes:.0f} | {large.megabytes:.0f}"
                click.echo(f"| {pair[0].feature} | {pair[0].interface} | {figures} |")


if __name__ == "__main__":
    main()
