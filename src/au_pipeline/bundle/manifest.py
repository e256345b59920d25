"""``model.json``: what a bundle predicts, from which parts, and where it came from."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from au_pipeline.bundle.history import Memory
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.errors import UserError
from au_pipeline.files import file_digest

FORMAT_VERSION = 2
MANIFEST = "model.json"


@dataclass(frozen=True)
class Input:
    """One input of a part, as a batch over faces.

    A ``crop`` is ``(size, size, 3)`` RGB bytes, and an ``alignment`` the 2x3 transform from the picture
    to that crop. ``landmarks`` are the mesh's 68, in the picture. A ``part`` is that earlier part's output.
    """

    name: str
    kind: str
    recipe: CropRecipe | None = None


@dataclass(frozen=True)
class Part:
    """A file, the runner that runs it, and the columns of its output. Of two with one name, the later counts."""

    name: str
    runner: str
    file: str
    inputs: list[Input]
    outputs: list[str]
    memory: Memory | None = None


@dataclass(frozen=True)
class Manifest:
    """An AU is present when its probability is at least its threshold.

    In a video, an AU switches only once its probability is ``hold`` past the threshold, and with a hold, small moves
    are averaged over ``settling_seconds``. If the parts give more than ``outputs``, then ``all_outputs`` names
    everything, each with its threshold or None.
    """

    method: str
    outputs: list[str]
    thresholds: dict[str, float]
    parts: list[Part]
    corpus: str
    rendered: bool
    trained_on: str
    people_seen: list[str]
    scores: dict[str, Any]
    hold: float = 0
    settling_seconds: float = 0
    all_outputs: dict[str, float | None] | None = None

    @property
    def recipes(self) -> set[CropRecipe]:
        return {entry.recipe for part in self.parts for entry in part.inputs if entry.recipe}

    @property
    def remembers(self) -> bool:
        """Whether a face's values in a video depend on its earlier frames."""
        return bool(self.hold) or any(part.memory for part in self.parts)


@dataclass(frozen=True)
class Bundle:
    """A bundle in memory: its manifest, and the contents of its files by name."""

    manifest: Manifest
    files: dict[str, bytes]


def write_bundle(bundle: Bundle, folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, contents in bundle.files.items():
        (folder / name).write_bytes(contents)
    write_manifest(bundle.manifest, folder)


def read_bundle(folder: Path) -> Bundle:
    manifest = read_manifest(folder)
    return Bundle(manifest, {part.file: (folder / part.file).read_bytes() for part in manifest.parts})


def write_manifest(manifest: Manifest, folder: Path) -> None:
    """Write ``model.json`` into the folder that holds the parts' files."""
    checksums = {part.file: file_digest(folder / part.file) for part in manifest.parts}
    fields = {"format_version": FORMAT_VERSION, **asdict(manifest), "checksums": checksums}
    (folder / MANIFEST).write_text(json.dumps(fields, indent=2, allow_nan=False), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    """Read a bundle's manifest, and check its parts against their checksums."""
    path = folder / MANIFEST
    if not path.is_file():
        raise UserError(
            f"{folder} is not a model bundle: it has no {MANIFEST}. "
            "Give the folder that a training run prints as its model."
        )
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise UserError(
                f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade AU Pipeline."
            )
        checksums = fields.pop("checksums")
        manifest = Manifest(**fields | {"parts": [_part(part) for part in fields["parts"]]})
        for part in manifest.parts:
            if file_digest(folder / part.file) != checksums[part.file]:
                raise ValueError(f"{part.file} does not match its checksum")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder, error) from error
    return manifest


def damaged(folder: Path, cause: Exception) -> UserError:
    return UserError(f"The bundle {folder} is damaged ({cause}). Copy or export it again.")


def _part(fields: dict[str, Any]) -> Part:
    inputs = [
        Input(**entry | {"recipe": CropRecipe(**entry["recipe"]) if entry["kind"] in ("crop", "alignment") else None})
        for entry in fields["inputs"]
    ]
    return replace(Part(**fields), inputs=inputs, memory=Memory(**fields["memory"]) if fields.get("memory") else None)
