"""The open model beside a peer, on a sample of the checking photographs. See docs/model-card.md."""

import shlex
import subprocess
import tempfile
from pathlib import Path

import click
import pandas as pd
from PIL import Image
from sklearn.metrics import roc_auc_score

from au_pipeline import Detector
from au_pipeline.ensembles.open_model.examples.targets import PRESENCE
from au_pipeline.ensembles.open_model.photographs import read_labels
from au_pipeline.media.pictures import read_picture
from au_pipeline.pipelines.open_model.readings import read_faces


def _peer_readings(peer: str, paths: pd.Series) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as scratch:
        pictures, table = Path(scratch, "pictures"), Path(scratch, "peer.csv")
        pictures.mkdir()
        for number, path in enumerate(paths):
            Image.fromarray(read_picture(path)).save(pictures / f"{number:05d}.png")
        subprocess.run([word.format(input=pictures, output=table) for word in shlex.split(peer)], check=True)
        return pd.read_csv(table, index_col="frame").reindex(range(len(paths)))


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--peer",
    required=True,
    help="A command line that reads the folder {input} and writes the CSV {output}: frame (from 0, by name), AU01_r...",
)
@click.option("--labels", default="labels/checking.csv", type=click.Path(exists=True, path_type=Path))
@click.option("--each", default=10, show_default=True, help="Positives drawn for each AU.")
def main(folder: Path, peer: str, labels: Path, each: int) -> None:
    """Print each AU's rank correlation with the peer, and both tools' ROC AUC. FOLDER holds the sets."""
    stills = read_labels(labels, folder).query("frame.isna()").sample(frac=1, random_state=0)
    drawn = [stills[stills[au] == 1][:each] for au in PRESENCE] + [stills[stills["expression"] == "neutral"][:each]]
    sample = pd.concat(drawn).drop_duplicates("path", ignore_index=True)
    ours = read_faces(Detector.load(all_outputs=True), sample, "Photographs")
    theirs = _peer_readings(peer, sample["path"]).rename(columns={"AU45_r": "AU43_r"})
    found = (ours["success"] == 1) & (theirs.sum(axis=1) > 0)
    click.echo(f"Both found a face in {found.sum()} of {len(sample)} pictures.")
    for au in (au for au in PRESENCE if f"{au}_r" in theirs):
        pair, truth = pd.concat([ours[au], theirs[f"{au}_r"]], axis=1)[found], sample[au][found].dropna()
        areas = " and ".join(f"{roc_auc_score(truth, pair[name][truth.index]):.2f}" for name in pair)
        correlation = pair.corr("spearman").iloc[0, 1]
        click.echo(f"{au}: Spearman {correlation:5.2f}; ROC AUC {areas} on {truth.sum():.0f} positives")


if __name__ == "__main__":
    main()
