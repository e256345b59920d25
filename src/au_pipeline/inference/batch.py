"""Many files into one table or a folder of tables, going on past those that cannot be read."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from au_pipeline.errors import UserError
from au_pipeline.inference import sidecar
from au_pipeline.inference.destinations import is_one_table, relative_names, tables_in
from au_pipeline.inference.detector import Detector
from au_pipeline.inference.file_scoring import FileScoring, OnFinish
from au_pipeline.inference.options import Options
from au_pipeline.inference.outputs import Outputs, companion, drafting
from au_pipeline.inference.spool import Spool
from au_pipeline.inference.staging import Drafts
from au_pipeline.inference.table_files import TableWriter, read_table
from au_pipeline.progress import console
from au_pipeline.scratch import scratch_folder


@dataclass
class Tally:
    """The sidecar entries of the files that are done, ``kept`` of them from before, and why the others failed."""

    done: list[sidecar.Record] = field(default_factory=list)
    kept: int = 0
    failures: list[str] = field(default_factory=list)

    def total(self, count: str) -> int:
        return sum(record[count] for record in self.done)


def predict_files(
    detector: Detector,
    inputs: list[Path],
    files: list[Path],
    output: Path,
    options: Options,
    outputs: Outputs,
    scheduler: str | None = None,
) -> Tally:
    """Write the results of all readable ``files``, which were found in ``inputs``. With none, nothing is written."""
    if outputs.format != "native":
        options = replace(options, landmarks=True)
    names = relative_names(inputs, files)
    try:
        with scratch_folder(output.parent if is_one_table(output) else output) as scratch:
            scoring = FileScoring(detector.scorer(options), scratch, outputs.thumbnails, detector.workers, scheduler)
            batch = _Batch(scoring, outputs)
            if is_one_table(output):
                batch.fill_table(output, names)
            else:
                batch.fill_folder(output, names)
    except OSError as error:
        raise UserError(
            f"Cannot write {output}: {error.strerror or error}. Choose a folder that you may write to, "
            "on a disk with free space."
        ) from error
    return batch.tally


class _Batch:
    def __init__(self, scoring: FileScoring, outputs: Outputs) -> None:
        self.tally = Tally()
        self._scoring, self._columns = scoring, scoring.scorer.columns
        self._outputs, self._scratch = outputs, scoring.scratch
        self._run = sidecar.describe_run(scoring.scorer, asdict(outputs), on_cluster=bool(scoring.scheduler))

    def fill_table(self, table: Path, names: dict[Path, Path]) -> None:
        drafts = Drafts(self._scratch)
        with (
            drafting(table, self._columns, self._outputs, drafts) as draft,
            closing(self._score(list(names))) as spools,
        ):
            for spool in spools:
                draft.add(spool, names[spool.file] if len(names) > 1 else None)
        if self.tally.done:
            sidecar.publish(table, drafts, self._run, self.tally.done, self.tally.failures)

    def fill_folder(self, folder: Path, names: dict[Path, Path]) -> None:
        suffix = ".parquet" if self._outputs.parquet else ".csv"
        tables = tables_in(folder, names, suffix)

        def write(spool: Spool) -> None:
            drafts = Drafts(self._scratch)
            with drafting(tables[spool.file], self._columns, self._outputs, drafts) as draft:
                draft.add(spool)
            sidecar.publish(tables[spool.file], drafts, self._run, [spool.record], [])

        missing, overview = self._missing(tables), folder / f"all.summary{suffix}"
        if missing:
            overview.unlink(missing_ok=True)
        failed = set(missing) - {spool.file for spool in self._score(missing, write)}
        if self._outputs.summary and self.tally.done:
            self._join([companion(table, "summary") for file, table in tables.items() if file not in failed], overview)

    def _missing(self, tables: dict[Path, Path]) -> list[Path]:
        missing, outdated = [], 0
        for file, table in tables.items():
            record = sidecar.read_sidecar(table)
            if record and sidecar.is_current(record, self._run, file, table):
                self.tally.done += record["inputs"]
                self.tally.kept += 1
            else:
                missing.append(file)
                outdated += record is not None
        if outdated:
            console.print(f"Replacing {outdated:,} of the tables, as the model, a setting or a file has changed.")
        return missing

    def _score(self, files: list[Path], on_finish: OnFinish | None = None) -> Generator[Spool, None, None]:
        """The results of the readable files."""
        with closing(self._scoring.results(files, on_finish)) as results:
            for result in results:
                if isinstance(result, str):
                    self.tally.failures.append(result)
                else:
                    self.tally.done.append(result.record)
                    yield result

    def _join(self, tables: list[Path], target: Path) -> None:
        import pandas as pd

        drafts = Drafts(self._scratch)
        with TableWriter(drafts.path_for(target), target.suffix) as writer:
            writer.write(pa.Table.from_pandas(pd.concat(map(read_table, tables)), preserve_index=False))
        drafts.publish()
