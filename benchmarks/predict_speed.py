"""Whole processes from start to finished table, beside a peer's on the same cores. See docs/benchmarks.md."""

import os
import shlex
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click
import predict_fixtures as fixtures
from meter import Cost, measure, script, use_two_cores

from au_pipeline.bundle.model import OPEN_MODEL
from au_pipeline.inference.inputs import media_files
from au_pipeline.media.frames import count_frames

_SCRIPT = shlex.quote(script("au-pipeline"))
_OURS = f"{_SCRIPT} predict {{input}} -o {{output}} --model {{model}}"
_CASES = ("360p", "1080p", "stills", "long", "cold")


@dataclass(frozen=True)
class Bench:
    work: Path
    model: Path
    repeats: int

    def compare(self, runs: dict[str, tuple[str, Path]]) -> None:
        """Take turns at ``(command, input)`` runs, and print their medians, with speeds relative to the last."""
        frames = {name: sum(map(count_frames, media_files([source]))) for name, (_, source) in runs.items()}
        turns = [{name: self._measure(*run, frames[name]) for name, run in runs.items()} for _ in range(self.repeats)]
        medians = {name: [median(values) for values in zip(*(t[name] for t in turns), strict=True)] for name in runs}
        speeds = {name: frames[name] / medians[name][0] for name in runs}
        for name, (seconds, cpu, megabytes) in medians.items():
            each = " ".join(f"{turn[name][0]:.2f}" for turn in turns)
            click.echo(
                f"{name:14}{frames[name]:7,} frames {seconds:7.2f} s ({each}) {speeds[name]:6.1f} a second "
                f"{1000 * cpu / frames[name]:6.1f} CPU ms each {megabytes:4.0f} MB "
                f"{speeds[name] / list(speeds.values())[-1]:6.2f}x"
            )

    def _measure(self, command: str, source: Path, frames: int) -> Cost:
        output = self.work / "table.csv"
        output.unlink(missing_ok=True)
        words = [word.format(input=source, output=output, model=self.model) for word in shlex.split(command)]
        cost = measure(words)
        if not output.exists() or output.read_text().count("\n") <= frames:
            raise click.ClickException(f"{shlex.join(words)} did not write a row for each frame.")
        return cost


@click.command()
@click.argument("cases", nargs=-1, type=click.Choice(_CASES))
@click.option(
    "--clip", required=True, type=click.Path(exists=True, path_type=Path), help="A short 16:9 clip of a face."
)
@click.option("--stills", required=True, type=click.Path(exists=True, path_type=Path), help="A folder of portraits.")
@click.option("--peer", help="A command line, with {input} for a video or folder and {output} for its CSV.")
@click.option("--work", default="build/benchmarks", type=click.Path(path_type=Path), show_default=True)
@click.option("--model", default=OPEN_MODEL, type=click.Path(exists=True, path_type=Path), help="Another bundle.")
@click.option("--repeats", default=3, show_default=True)
def main(
    cases: tuple[str, ...], clip: Path, stills: Path, peer: str | None, work: Path, model: Path, repeats: int
) -> None:
    """Run the named cases, or all."""
    use_two_cores()
    work = work.absolute()
    bench = Bench(work, model.absolute(), repeats)
    commands = {"predict": _OURS} | ({"peer": peer} if peer else {})
    for case in cases or _CASES:
        click.echo(f"{case}, at {time.strftime('%H:%M')} with a load of {os.getloadavg()[0]:.1f}")
        if case == "long":
            lengths = {"long": 50_000, "short": 5_000}
            bench.compare({name: (_OURS, fixtures.clip(work, clip, 360, length)) for name, length in lengths.items()})
        elif case == "cold":
            bench.compare({"predict": (_OURS, media_files([stills.absolute()])[0])})
        else:
            source = stills.absolute() if case == "stills" else fixtures.clip(work, clip, int(case[:-1]), 5_000)
            bench.compare({name: (command, source) for name, command in commands.items()})


if __name__ == "__main__":
    main()
