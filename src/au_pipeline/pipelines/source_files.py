"""Which of the package's source a stage runs, by its imports."""

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# Their folders stand alone, so that a change to one method outdates no other.
_DIVIDED = ("ensembles", "methods", "pipelines")
# It imports every pipeline's settings, whose values DVC follows as parameters.
_NOT_FOLLOWED = _PACKAGE / "pipelines/parameters.py"


def source_reached(modules: Iterable[str]) -> list[str]:
    """The folders and files, from the package's root, that hold these modules or any that they import."""
    reached: set[Path] = set()
    new = _files(modules)
    while new:
        reached |= new
        new = {imported for file in new - {_NOT_FOLLOWED} for imported in _imports(file)} - reached
    places = (file.relative_to(_PACKAGE).parts for file in reached)
    return sorted({"/".join(parts[: 2 if parts[0] in _DIVIDED else 1]) for parts in places})


@cache
def _imports(file: Path) -> set[Path]:
    """Those inside functions too. The package imports itself only as ``from au_pipeline.MODULE import NAME``."""
    found = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.ImportFrom)]
    return _files(f"{node.module}{end}" for node in found for end in ["", *(f".{one.name}" for one in node.names)])


def _files(modules: Iterable[str]) -> set[Path]:
    """Packages' own ``__init__.py`` are left out: the root's would lead to all of prediction."""
    names = [parts[1:] for module in modules if (parts := module.split("."))[0] == _PACKAGE.name and parts[1:]]
    return {file for parts in names if (file := _PACKAGE.joinpath(*parts).with_suffix(".py")).is_file()}
