"""What each column of a label table means."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from au_pipeline.corpora.sheet import Sheet, quoted
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column

KEY_COLUMNS = ("file", "subject", "frame", "landmarks")


@dataclass(frozen=True)
class Columns:
    """Positions in the header."""

    keys: dict[str, int]
    aus: dict[int, int]


def fold(name: str) -> str:
    """A name without the differences that people overlook: letter case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def au_named(name: str) -> int | None:
    """The AU that a header such as ``AU12``, ``au_12``, ``AU 12`` or ``12`` stands for."""
    match = re.fullmatch(r"(?:au[ _.-]*)?0*([1-9][0-9]?)", fold(name))
    return int(match[1]) if match else None


def renamed(name: str, renames: Mapping[str, str]) -> str:
    """The folded name of a column after the user's renames."""
    targets = {fold(source): target for source, target in renames.items()}
    return fold(targets.get(fold(name), name))


def find_columns(sheet: Sheet, renames: Mapping[str, str], need_aus: bool) -> Columns:
    found = f"Its columns are {sheet.describe_columns()}."
    written = {fold(name) for name in sheet.header}
    for source, target in renames.items():
        if fold(source) not in written and (need_aus or not au_named(target)):
            raise UserError(
                f"{sheet.path} has no column {quoted(source)} to rename to {target}. {found} "
                f"Correct or remove the parameter corpus.columns.{source}."
            )

    positions: dict[str, int] = {}
    aus = {}
    for position, name in enumerate(sheet.header):
        meaning = renamed(name, renames)
        if need_aus and (au := au_named(meaning)):
            meaning = au_column(au)
            aus[au] = position
        elif meaning not in KEY_COLUMNS:
            continue
        if (first := positions.setdefault(meaning, position)) != position:
            raise UserError(
                f"{sheet.path}: columns {first + 1} ({quoted(sheet.header[first])}) and {position + 1} "
                f"({quoted(name)}) both stand for {meaning}. Remove or rename one."
            )

    if "file" not in positions:
        raise UserError(
            f"{sheet.path} has no 'file' column. {found} Name the column of videos or pictures 'file', "
            "in the table or with the parameter corpus.columns.NAME=file."
        )
    if need_aus and not aus:
        raise UserError(
            f"{sheet.path} has no AU column. {found} Name one like AU12, "
            "in the table or with the parameter corpus.columns.NAME=AU12."
        )
    return Columns({name: positions[name] for name in KEY_COLUMNS if name in positions}, aus)
