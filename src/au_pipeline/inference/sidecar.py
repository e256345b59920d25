"""The record beside each table: what made it, from what, and which other files belong to it."""

import json
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from au_pipeline import __version__
from au_pipeline.faces import FINDER_VERSION
from au_pipeline.files import file_digest
from au_pipeline.inference.staging import Drafts

if TYPE_CHECKING:
    from au_pipeline.inference.scoring import Scorer

Record = dict[str, Any]


def sidecar_of(table: Path) -> Path:
    return table.with_name(f"{table.name}.json")


def describe_run(scorer: "Scorer", outputs: dict[str, Any], on_cluster: bool) -> Record:
    """All that a table depends on besides its input, and where it ran."""
    model, manifest = scorer.model, scorer.model.manifest
    record = {
        "version": __version__,
        "face_finder": FINDER_VERSION,
        "model": {name: getattr(manifest, name) for name in ("method", "corpus", "rendered", "thresholds")}
        | {"sha256": model.digest},
        "settings": asdict(scorer.options) | outputs,
        "model_folder": str(model.folder.absolute()),
        "further_model_folders": [str(folder.absolute()) for folder in model.folders[1:]],
        "device": "cluster" if on_cluster else model.device,
    }
    return json.loads(json.dumps(record))


def describe_file(file: Path) -> Record:
    """What tells that an input is still the one that was read."""
    record: Record = {"path": str(file.parent.resolve() / file.name)}
    with suppress(OSError):  # reading the file will name the cause
        status = file.stat()
        record |= {"bytes": status.st_size, "modified_ns": status.st_mtime_ns}
    return record


def read_sidecar(table: Path) -> Record | None:
    """The table's record, or None if it has none that can be used."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        record = json.loads(sidecar_of(table).read_text(encoding="utf-8"))
        is_its_own = all(name.startswith(table.stem) and ".." not in Path(name).parts for name in record["files"])
        if is_its_own and record["inputs"][0]["file"]["path"]:
            return record
    return None


def is_current(record: Record, run: Record, file: Path, table: Path) -> bool:
    """Whether a table and its companions are whole, and are what this run would make of this file."""
    same_run = all(record.get(key) == run[key] for key in ("version", "face_finder", "model", "settings"))
    same_input = [entry["file"] for entry in record["inputs"]] == [describe_file(file)]
    whole = all(
        _size(table.parent / name) == size or _is_edited_elan_file(table.parent / name, size)
        for name, size in record["files"].items()
    )
    return same_run and same_input and whole


def publish(table: Path, drafts: Drafts, run: Record, inputs: list[Record], failures: list[str]) -> None:
    """Put a table and its companions in place of any earlier ones. The sidecar comes last, and marks them done."""
    sizes = {path.relative_to(table.parent).as_posix(): draft.stat().st_size for path, draft in drafts.files.items()}
    finished = datetime.now(UTC).isoformat(timespec="seconds")
    record = run | {"finished": finished, "inputs": inputs, "failures": failures, "files": sizes}
    drafts.path_for(sidecar_of(table)).write_text(json.dumps(record, indent=2), encoding="utf-8")
    if earlier := read_sidecar(table):
        sidecar_of(table).unlink()
        for name, size in earlier["files"].items():
            path = table.parent / name
            if _is_edited_elan_file(path, size):
                path.rename(path.with_suffix(f".edited-{file_digest(path)[:8]}.eaf"))
            elif name not in sizes and path.suffix != ".json":  # a saved baseline is for later runs to use
                path.unlink(missing_ok=True)
    drafts.publish()


def _is_edited_elan_file(path: Path, size: int) -> bool:
    """People go on to annotate in these, and that work must outlive a rerun."""
    return path.suffix == ".eaf" and _size(path) not in (size, None)


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.is_file() else None
