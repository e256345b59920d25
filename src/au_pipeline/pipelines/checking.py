"""`au-pipeline check`: the pipelines' first steps, with their parameters, and without a run."""

import os
import tempfile
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from rich.console import Console

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import group_columns, notes_of
from au_pipeline.corpora.layouts.registry import LAYOUTS
from au_pipeline.corpora.reading import read_corpus
from au_pipeline.corpora.views import main_labels
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import folds_for
from au_pipeline.facs import au_columns
from au_pipeline.files import atomic_path
from au_pipeline.pipelines.configuration import LOADER_ARGS, ConfigLoader, typed_parameters
from au_pipeline.pipelines.parameters import Parameters
from au_pipeline.preparation.inspection import Inspection, inspect_corpus
from au_pipeline.preparation.probing import probe_files
from au_pipeline.reporting.contact_sheet import contact_sheet
from au_pipeline.reporting.corpus_contents import content_lines, label_table
from au_pipeline.reporting.terminal import print_table
from au_pipeline.workspace.finding import current_workspace
from au_pipeline.workspace.starter import starter_folder


def load_parameters(path: Path, corpus: str, overrides: dict) -> Parameters:
    """Those of the environment called ``corpus``, from this project or else as the package has them."""
    conf = (current_workspace() or starter_folder()) / "conf"
    envs = {folder.name for folder in conf.glob("*/")} - {"base", "local", "smoke", "open_model"}
    if corpus not in (known := envs | set(LAYOUTS)):
        raise UserError(f"There is no corpus called {corpus!r}. Choose from: {', '.join(sorted(known))}.")
    given = {"path": str(path)} | ({} if corpus in envs else {"source": corpus, "name": corpus})
    values: Any = OmegaConf.to_container(OmegaConf.merge(overrides, {"corpus": given}))
    return typed_parameters(ConfigLoader(str(conf), corpus if corpus in envs else "custom", values, **LOADER_ARGS))


def sheet_path(corpus: str) -> Path:
    """Where git and DVC do not look, and never in the working folder, which may be the corpus."""
    if workspace := current_workspace():
        folder = Path(os.path.relpath(workspace), "data/08_reporting", corpus)
    else:
        folder = Path(tempfile.mkdtemp(prefix="au-pipeline-"))
    return folder / "contact_sheet.html"


def check_corpus(path: Path, parameters: Parameters, sheet: Path | None) -> bool:
    """Print what the corpus holds and what is wrong, draw the contact sheet, and say whether a run could start."""
    screen, errors = Console(highlight=False, markup=False, soft_wrap=True, width=max(Console().width, 120)), []
    try:
        inspection = _describe(path, parameters, screen)
        errors += inspection.errors
        if sheet:
            with atomic_path(sheet) as draft:
                draft.write_text(contact_sheet(f"Labels of {path.resolve().name}", inspection.rows), encoding="utf-8")
            screen.print(f"Contact sheet: {sheet}")
    except UserError as error:
        errors.append(str(error))
    for message in errors:
        screen.print(f"Error: {message}", style="red")
    if not errors:
        screen.print("No errors.")
    return not errors


def _describe(path: Path, parameters: Parameters, screen: Console) -> Inspection:
    corpus, layout = parameters.corpus, LAYOUTS.get(parameters.corpus.source)
    rows, published = read_corpus(corpus.source, path, corpus), layout.counts if layout else None
    notes, rows.attrs = notes_of(rows), {}
    with tempfile.TemporaryDirectory() as scratch:
        inspection = inspect_corpus(probe_files(rows, Path(scratch), parameters.preparation.workers), layout)
    unused = {*group_columns(rows)} - {*main_labels(rows)}
    screen.print(*content_lines(inspection.rows.drop(columns=list(unused)), published), sep="\n")
    # label_table shows one kind of label, so each is given its own rows.
    views = [inspection.rows.drop(columns=EXPRESSION, errors="ignore"), inspection.rows.drop(columns=au_columns(rows))]
    if tables := [table for view in views if (table := label_table(view, published))]:
        for table in tables:
            print_table(table, screen)
        try:
            folds_for(inspection.rows, parameters.folds, parameters.seed, parameters.refit)
        except UserError as error:
            notes.append(f"It can be scored, but not yet trained on. {error}")
    for warning in [*notes, *inspection.warnings]:
        screen.print(f"Warning: {warning}", style="yellow")
    return inspection
