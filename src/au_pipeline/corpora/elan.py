"""A lab's ELAN files, read as events."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.au_codes import LETTERS
from au_pipeline.corpora.cell_text import fold
from au_pipeline.corpora.columns import CODES, Columns, au_named, meaning_of
from au_pipeline.corpora.consistency import check_subjects
from au_pipeline.corpora.elan_file import ElanFile
from au_pipeline.corpora.events import CODED, event_actions, read_events
from au_pipeline.corpora.facs_codes import aus_listed
from au_pipeline.corpora.frame_table import noted
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.sheet import Sheet, quoted
from au_pipeline.errors import UserError

_HEADER = ["file", "subject", "value", "start_ms", "end_ms"]
_KEYS = {"file": 0, "subject": 1, CODES: 2, "start": 3, "end": 4}
_GRADES = {str(number): letter for number, letter in enumerate(LETTERS, 1)} | {letter: letter for letter in LETTERS}


def read_elan(paths: list[Path], root: Path, options: ReadOptions) -> pd.DataFrame:
    """A tier is named after an AU, or ``FACS`` with codes as its values. An AU with no tier in a file is unknown."""
    files = [ElanFile(path) for path in paths]
    tiers = [{name: meaning_of(name, options.columns) for name in file.tiers} for file in files]
    sheets = [_as_sheet(file, meanings) for file, meanings in zip(files, tiers, strict=True)]
    named = [bool(sheet.cells[0, _KEYS["subject"]]) for sheet in sheets]
    if any(named) and not all(named):
        raise UserError(
            f"{paths[named.index(False)]} names no participant, though {paths[named.index(True)].name} does. "
            "Set the participant of its AU tiers in ELAN."
        )
    columns = Columns({key: place for key, place in _KEYS.items() if key != "subject" or all(named)}, {})
    listed = aus_listed(actions for sheet in sheets for actions in event_actions(sheet, _KEYS[CODES]))
    tables: list[pd.DataFrame] = []
    coded_in: dict[str, Path] = {}
    for sheet, meanings in zip(sheets, tiers, strict=True):
        aus = {au for meaning in meanings.values() if (au := au_named(meaning))}
        aus |= listed if CODES in meanings.values() else set()
        table = read_events(sheet, columns, replace(options, groups=[], time_unit=None), aus)
        if (first := coded_in.setdefault(table["file"][0], sheet.path)) != sheet.path:
            raise UserError(f"{first} and {sheet.path} both code {table['file'][0]}. Merge them in ELAN, or move one.")
        video = posixpath.normpath(posixpath.join(sheet.path.parent.relative_to(root).as_posix(), table["video"][0]))
        tables.append(table.assign(video=video, subject=table["subject"] if all(named) else video))
    frames = pd.concat(tables, ignore_index=True)
    if all(named):
        check_subjects(frames, root)
    others = sorted({name for meanings in tiers for name, meaning in meanings.items() if not _is_read(meaning)})
    return noted(frames, *[f"These tiers name no AU and were not read: {', '.join(others)}."] * bool(others))


def _is_read(meaning: str) -> bool:
    return meaning in (CODES, CODED) or au_named(meaning) is not None


def _as_sheet(file: ElanFile, meanings: dict[str, str]) -> Sheet:
    tiers = {name: meaning for name, meaning in meanings.items() if _is_read(meaning)}
    if not set(tiers.values()) - {CODED}:
        raise UserError(
            f"{file.path} has no AU tier. Its tiers are {', '.join(map(quoted, meanings)) or 'none'}. Name one like "
            "AU12, or FACS for codes such as 1+2+5B, in ELAN or with the parameter corpus.columns.TIER=AU12."
        )
    people = {file.tiers[name].get("PARTICIPANT", "").strip() for name in tiers} - {""}
    if len(people) > 1:
        raise UserError(f"{file.path} codes {' and '.join(sorted(people))}. Give each a video and a file of their own.")
    (video, origin), person = file.video(), next(iter(people), "")
    rows = {
        note.number: [
            video,
            person,
            _code(file, name, meaning, note.value),
            note.start_ms + origin,
            note.end_ms + origin,
        ]
        for name, meaning in tiers.items()
        for note in file.annotations(name)
    } or {1: [video, person, "0", "", ""]}
    cells = np.array([list(map(str, row)) for row in rows.values()], dtype=object)
    return Sheet(file.path, _HEADER, cells, np.array(list(rows)), {}, "annotation")


def _code(file: ElanFile, tier: str, meaning: str, value: str) -> str:
    """An annotation as a cell of codes. On an AU's own tier, the value adds at most a side and an intensity."""
    if (au := au_named(meaning)) is None:
        return value if meaning == CODES else CODED
    text = fold(value)
    if re.fullmatch(rf"(au ?)?[lr]?0*{au}[a-e]?", text) and text not in _GRADES:
        return text
    if text in ("", "x", "yes", "true", "present", fold(tier)) or text in _GRADES:
        return f"{au}{_GRADES.get(text, '')}"
    raise UserError(
        f"{file.path}, tier {tier!r}: {quoted(value)} is not an intensity of {meaning}. Use A-E, 1-5 or no text."
    )
