"""A table with its companions: events, summary, ELAN files, thumbnails and baselines."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from au_pipeline.inference.arrow import as_data_frame, as_table
from au_pipeline.inference.columns import LANDMARKS, Columns
from au_pipeline.inference.elan import elan_document
from au_pipeline.inference.inputs import THUMBNAILS_SUFFIX
from au_pipeline.inference.spool import ROWS_A_CHUNK, Spool
from au_pipeline.inference.staging import Drafts
from au_pipeline.inference.table_files import TableWriter, name_in_table
from au_pipeline.media.kinds import is_picture


@dataclass(frozen=True)
class Outputs:
    """What to write. ``parquet`` applies to the tables in a folder, and ``shortest_event`` is in seconds."""

    format: str = "native"
    parquet: bool = False
    events: bool = False
    summary: bool = False
    elan: bool = False
    thumbnails: bool = False
    shortest_event: float = 0.1


def companion(table: Path, kind: str) -> Path:
    """``aus.csv`` has ``aus.events.csv``."""
    return table.with_suffix(f".{kind}{table.suffix}")


@contextmanager
def drafting(table: Path, columns: Columns, outputs: Outputs, drafts: Drafts) -> Iterator["TableDraft"]:
    """Gives a draft to add files to, which is complete in ``drafts`` after the block."""
    with ExitStack() as writers:
        draft = TableDraft(table, columns, outputs, drafts, writers)
        yield draft
        draft.flush()


class TableDraft:
    def __init__(self, table: Path, columns: Columns, outputs: Outputs, drafts: Drafts, writers: ExitStack) -> None:
        self._table, self._columns, self._outputs, self._drafts = table, columns, outputs, drafts
        paths = {"rows": table} | {
            kind: companion(table, kind) for kind in ("events", "summary") if getattr(outputs, kind)
        }
        self._writers = {
            kind: writers.enter_context(TableWriter(drafts.path_for(path), table.suffix))
            for kind, path in paths.items()
        }
        self._names: list[str] = []
        self._chunks: list[np.ndarray] = []

    def add(self, spool: Spool, among_others_as: Path | None = None) -> None:
        """Add a file's results. In a table of several files, its own companions go under the given name."""
        name = name_in_table(spool.file, self._table.suffix)
        with spool.rows:
            for chunk in spool.chunks():
                self._names += [name] * len(chunk)
                self._chunks.append(chunk)
                if len(self._names) >= ROWS_A_CHUNK:
                    self.flush()
            if self._outputs.events or self._outputs.summary or self._outputs.elan:
                self._analyse(spool, name, among_others_as)
        portraits = self._table.with_suffix(THUMBNAILS_SUFFIX) / (among_others_as or "")
        for face, jpeg in spool.thumbnails.jpegs.items():
            self._drafts.path_for(portraits / f"{face}.jpg").write_bytes(jpeg)
        if spool.baseline:
            target = self._own_file(among_others_as, ".baselines", ".baseline.json")
            self._drafts.path_for(target).write_text(spool.baseline.as_json(), encoding="utf-8")

    def flush(self) -> None:
        if self._chunks:
            rows = np.concatenate(self._chunks)
            self._writers["rows"].write(as_table(self._columns, self._names, rows, self._outputs.format))
            self._names, self._chunks = [], []

    def _analyse(self, spool: Spool, name: str, among_others_as: Path | None) -> None:
        from au_pipeline.inference.events import find_events, summarise  # pandas is slow to import

        parts = (as_table(self._columns, [name] * len(chunk), chunk) for chunk in spool.chunks())
        needed = (part.select([column for column in part.column_names if column not in LANDMARKS]) for part in parts)
        rows = as_data_frame(pa.concat_tables(needed))
        events = find_events(rows, self._outputs.shortest_event)
        if self._outputs.events:
            self._writers["events"].write(pa.Table.from_pandas(events, preserve_index=False))
        if self._outputs.summary:
            self._writers["summary"].write(pa.Table.from_pandas(summarise(rows, events), preserve_index=False))
        if self._outputs.elan and not is_picture(spool.file):
            target = self._own_file(among_others_as, ".elan", ".eaf")
            self._drafts.path_for(target).write_bytes(elan_document(events, spool.file, target.parent))

    def _own_file(self, among_others_as: Path | None, folder_suffix: str, suffix: str) -> Path:
        if among_others_as is None:
            return self._table.with_suffix(suffix)
        return self._table.with_suffix(folder_suffix) / f"{among_others_as}{suffix}"
