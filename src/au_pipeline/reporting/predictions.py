"""A table from ``predict``, read back for drawing."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from au_pipeline.bundle.classes import class_columns
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column, au_columns, au_title
from au_pipeline.inference.columns import BOX, Columns
from au_pipeline.inference.sidecar import Record, read_sidecar
from au_pipeline.inference.table_files import read_table

_NEEDED = [name for name in Columns([], {}, landmarks=False).names if not name.startswith("frame_")]


@dataclass(frozen=True)
class Predictions:
    """The chosen inputs' rows, the AUs and the face to show, and the table's sidecar if it has one."""

    rows: pd.DataFrame
    aus: list[str]
    face: int | None
    sidecar: Record
    all_inputs: list[str]

    @property
    def titles(self) -> dict[str, str]:
        """What to call each score that is shown: the AUs, then any classes."""
        return {au: au_title(au) for au in self.aus} | class_columns(self.rows)

    @property
    def thresholds(self) -> dict[str, float]:
        return self.sidecar.get("model", {}).get("thresholds", {})

    def faces(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Those of the rows that hold a face to show."""
        found = rows.dropna(subset=["face_id", *BOX])
        return found if self.face is None else found[found["face_id"] == self.face]

    def source(self, moved_to: Path | None) -> Path:
        """The file that the rows came from."""
        name, *others = self.rows["input"].unique()
        if others:
            raise UserError(f"The table has {len(others) + 1} inputs. Pick one, such as --input {name!r}.")
        # The table's paths are relative to where predict ran; the sidecar's, in the same order, are absolute.
        recorded = dict(zip(self.all_inputs, self.sidecar.get("inputs", []), strict=False))
        places = [Path(entry["file"]["path"]) for key, entry in recorded.items() if key == name] + [Path(name)]
        if source := moved_to or next(
            (path for path in places if path.name == Path(name).name and path.exists()), None
        ):
            return source
        raise UserError(f"Cannot find {name}, from which the table was made. Say where it is with --video.")


def read_predictions(table: Path, name: str | None, aus: str | None, face: int | None) -> Predictions:
    rows = read_table(table)
    known = [au for au in au_columns(rows) if f"{au}_present" in rows]
    classes = class_columns(rows)
    is_whole = "input" in rows and {*_NEEDED, *classes} <= set(rows.select_dtypes("number"))
    if rows.empty or not (known or classes) or not is_whole:
        raise UserError(f"Cannot draw {table}. Give a table that `au-pipeline predict` wrote without --format.")
    all_inputs = list(rows["input"].unique())
    if name is not None:
        rows = rows[rows["input"].isin(_matching(all_inputs, name, table))]
    if face is not None and not (rows["face_id"] == face).any():
        ids = ", ".join(f"{number:.0f}" for number in sorted(rows["face_id"].dropna().unique()))
        raise UserError(f"{table} has no face {face}. Its faces are: {ids or 'none'}.")
    shown = known if aus is None else [au_column(int(number)) for number in re.findall(r"\d+", aus)]
    if aus is not None and not (shown and set(shown) <= set(known)):
        remedy = f"Choose from {', '.join(known)}." if known else "It has only expressions, so leave out --aus."
        raise UserError(f"{table} does not have the AUs {aus}. {remedy}")
    return Predictions(rows, shown, face, read_sidecar(table) or {}, all_inputs)


def _matching(inputs: list[str], name: str, table: Path) -> list[str]:
    """The input with this path or, failing that, those whose paths end with it."""
    parts = Path(name).parts
    exact = [path for path in inputs if Path(path).parts == parts]
    if matches := exact or [path for path in inputs if Path(path).parts[-len(parts) :] == parts]:
        return matches
    raise UserError(f"{table} has no input {name}. Give one from its first column, such as {inputs[0]}.")
