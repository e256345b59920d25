"""The text of any cell, whatever its column."""

import re
import unicodedata

# How R, pandas, spreadsheets and databases write an empty cell.
EMPTY = frozenset({"", "na", "nan", "n/a", "#n/a", "<na>", "null"})
UNSIGNED = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?"
NUMBER = re.compile(f"[+-]?{UNSIGNED}")


def fold(name: str) -> str:
    """A name without the differences that people overlook: letter case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
