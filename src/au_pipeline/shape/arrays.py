"""Dataclasses of arrays and numbers as ``.npz`` files, which hold no pickle."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np

Record = TypeVar("Record")


def to_npz(record: Any) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **dict(_flatten(record, "")))
    return file.getvalue()


def read_npz(kind: type[Record], path: Path) -> Record:
    with np.load(path, allow_pickle=False) as arrays:
        return _build(kind, arrays, "")


def _flatten(record: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for field in fields(record):
        if is_dataclass(value := getattr(record, field.name)):
            yield from _flatten(value, f"{prefix}{field.name}.")
        elif value is not None:
            yield prefix + field.name, value


def _build(kind: Any, arrays: Mapping[str, np.ndarray], prefix: str) -> Any:
    values: dict[str, Any] = {}
    for field in fields(kind):
        name, kinds = prefix + field.name, get_args(field.type)
        inner: Any = kinds[0] if kinds else field.type
        if type(None) in kinds and not any(key.startswith(name) for key in arrays):
            values[field.name] = None
        elif is_dataclass(inner):
            values[field.name] = _build(inner, arrays, f"{name}.")
        else:
            values[field.name] = arrays[name] if inner is np.ndarray else inner(arrays[name])
    return kind(**values)
