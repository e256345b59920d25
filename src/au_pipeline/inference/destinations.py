"""Where each input's table goes."""

import os
import re
from pathlib import Path

from au_pipeline.errors import UserError
from au_pipeline.files import fingerprint
from au_pipeline.inference.sidecar import describe_file, read_sidecar
from au_pipeline.inference.table_files import TABLE_SUFFIXES


def is_one_table(output: Path) -> bool:
    return output.suffix.lower() in TABLE_SUFFIXES and not output.is_dir()


def refuse_overwriting(output: Path, inputs: list[Path]) -> None:
    if output.exists() and any(file.exists() and output.samefile(file) for file in inputs):
        raise UserError(f"The output {output} is also an input, and would be overwritten. Choose another.")


def check_output(output: Path, inputs: list[Path]) -> None:
    """Refuse an output that is one of the inputs, or is neither a table nor a folder."""
    refuse_overwriting(output, inputs)
    looks_like_a_file = output.exists() or re.fullmatch(r"\.[a-z]{2}[a-z\d]*", output.suffix.lower())
    if not is_one_table(output) and not output.is_dir() and looks_like_a_file:
        raise UserError(f"Cannot write a table to {output}. Give a folder, or a name that ends in .csv or .parquet.")


def relative_names(inputs: list[Path], files: list[Path]) -> dict[Path, Path]:
    """Each file's path from the deepest folder that holds all the inputs."""
    top = os.path.commonpath([os.path.abspath(path if path.is_dir() else path.parent) for path in inputs])  # noqa: PTH100
    return {file: Path(os.path.relpath(file, top)) for file in files}


def tables_in(folder: Path, names: dict[Path, Path], suffix: str) -> dict[Path, Path]:
    """A table for each file. One whose plain name another file has, in this run or an earlier, gets a tag."""
    tables, taken = {}, set()
    for file, name in names.items():
        table, path = folder / f"{name}{suffix}", describe_file(file)["path"]
        earlier = read_sidecar(table)
        # Some disks do not tell letter cases apart.
        if str(table).casefold() in taken or (earlier and earlier["inputs"][0]["file"]["path"] != path):
            table = folder / f"{name}-{fingerprint(path)[:8]}{suffix}"
        taken.add(str(table).casefold())
        tables[file] = table
    return tables
