"""The names of the columns in which a bundle gives an expression's probabilities."""

from collections.abc import Iterable

EXPRESSION = "expression"
_PREFIX = f"{EXPRESSION}_"


def class_column(name: str) -> str:
    """``happiness`` gives ``expression_happiness``."""
    return _PREFIX + name


def class_columns(columns: Iterable[str]) -> dict[str, str]:
    """Each class's name, by its column."""
    return {column: column.removeprefix(_PREFIX) for column in columns if column.startswith(_PREFIX)}
