"""What each column of a label table means."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.cell_text import fold
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.sheet import Sheet, quoted
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column

CODES = "aus"
_KEYS = ("file", "subject", "frame")
_EVENT_KEYS = ("start", "end", "intensity")
_CODES = re.compile(r"aus?|facs|(au|facs)[ _]codes?|codes|action[ _]units?")
_TIME = re.compile(
    r"(?:(?P<start>start|begin|onset)|end|stop|offset)(?:[ _]?time)?[ _(\[]*"
    r"(?:(?P<frames>frames?)|(?P<seconds>s|secs?|seconds)|(?P<milliseconds>ms|msec|milliseconds))?[)\]]?"
)
# These count only in a table that lacks the usual name.
_OTHER_NAMES = {"file": "path", EXPRESSION: "label"}


@dataclass(frozen=True)
class Columns:
    """Positions in the header."""

    keys: dict[str, int]
    aus: dict[int, int]

    @property
    def has_aus(self) -> bool:
        return bool(self.aus) or CODES in self.keys


def au_named(name: str) -> int | None:
    """The AU that a header such as ``AU12``, ``au_12``, ``AU 12`` or ``12`` stands for."""
    match = re.fullmatch(r"(?:au[ _.-]*)?0*([1-9][0-9]?)", fold(name))
    return int(match[1]) if match else None


def meaning_of(name: str, renames: Mapping[str, str]) -> str:
    """The usual name of a column, after the user's renames."""
    targets = {fold(source): target for source, target in renames.items()}
    name = fold(targets.get(fold(name), name))
    if au := au_named(name):
        return au_column(au)
    if time := _TIME.fullmatch(name):
        return "start" if time["start"] else "end"
    return CODES if _CODES.fullmatch(name) else name


def names_files(name: str, renames: Mapping[str, str]) -> bool:
    return meaning_of(name, renames) in ("file", _OTHER_NAMES["file"])


def time_unit_in(name: str) -> str | None:
    """The unit that a header such as ``start_frame`` or ``end (s)`` states."""
    time = _TIME.fullmatch(fold(name))
    return next((unit for unit in ("frames", "seconds", "milliseconds") if time and time[unit]), None)


def find_columns(sheet: Sheet, options: ReadOptions, need_labels: bool) -> Columns:
    found = f"Its columns are {sheet.describe_columns()}."
    written = {fold(name) for name in sheet.header}
    for source, target in options.columns.items():
        if fold(source) not in written and (need_labels or not au_named(target)):
            raise UserError(
                f"{sheet.path} has no column {quoted(source)} to rename to {target}. {found} "
                f"Correct or remove the parameter corpus.columns.{source}."
            )
    meanings = [meaning_of(name, options.columns) for name in sheet.header]
    has_aus = options.aus != [] and any(au_named(meaning) or meaning == CODES for meaning in meanings)
    for usual, other in _OTHER_NAMES.items():
        if usual not in meanings and not (usual == EXPRESSION and has_aus):
            meanings = [usual if meaning == other else meaning for meaning in meanings]
    if "file" not in meanings:
        raise UserError(
            f"{sheet.path} has no 'file' column. {found} Name the column of videos or pictures 'file', "
            "in the table or with the parameter corpus.columns.NAME=file."
        )
    keys = [*_KEYS, *["landmarks"] * options.use_landmarks]
    positions = _positions(sheet, meanings, [*keys, *(_label_names(sheet, meanings, options) if need_labels else [])])
    aus = {au: position for name, position in positions.items() if (au := au_named(name))}
    return Columns({name: position for name, position in positions.items() if not au_named(name)}, aus)


def _label_names(sheet: Sheet, meanings: list[str], options: ReadOptions) -> list[str]:
    """The columns that hold the labels: one for each AU or else codes, and the expression."""
    aus = [meaning for meaning in meanings if au_named(meaning)]
    if options.aus != [] and aus and CODES in meanings:
        name = sheet.header[meanings.index(CODES)]
        raise UserError(
            f"{sheet.path}: both column {quoted(name)} and columns such as {aus[0]} hold AUs. "
            f"Keep one kind, or set the first aside with the parameter corpus.columns.{name}=other."
        )
    if options.aus != [] and (aus or CODES in meanings):
        has_events = not aus and not {"start", "end"}.isdisjoint(meanings)
        return [*(aus or [CODES, *_EVENT_KEYS]), *[EXPRESSION] * (not has_events)]
    if EXPRESSION not in meanings:
        raise UserError(
            f"{sheet.path} has no AU column. Its columns are {sheet.describe_columns()}. Name one like AU12, or 'aus' "
            "for codes such as 1+2+5B, or 'expression', in the table or with the parameter corpus.columns.NAME=AU12."
        )
    return [EXPRESSION]


def _positions(sheet: Sheet, meanings: list[str], wanted: list[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, meaning in enumerate(meanings):
        if meaning in wanted and (first := positions.setdefault(meaning, position)) != position:
            raise UserError(
                f"{sheet.path}: columns {first + 1} ({quoted(sheet.header[first])}) and {position + 1} "
                f"({quoted(sheet.header[position])}) both stand for {meaning}. Remove or rename one."
            )
    return positions
