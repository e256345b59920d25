"""The catalog's datasets. Each is written atomically."""

from pathlib import Path
from typing import Any

from kedro.io import AbstractDataset, DataCatalog, DatasetError
from kedro.utils import load_obj
from pydantic import TypeAdapter

from au_pipeline.bundle.manifest import Bundle, write_bundle
from au_pipeline.files import atomic_path


def marked(catalog: DataCatalog, name: str, key: str) -> Any:
    """What a dataset's ``metadata`` in the catalog says under ``key``, if anything."""
    return (getattr(catalog.get(name), "metadata", None) or {}).get(key)


class Folder(AbstractDataset):
    """A place that nodes fill themselves, shard by shard. Loading gives its path."""

    def __init__(self, filepath: str, metadata: dict[str, Any] | None = None) -> None:
        self.filepath, self.metadata = Path(filepath), metadata or {}

    def load(self) -> Any:
        return self.filepath

    def save(self, data: Any) -> None:
        with atomic_path(self.filepath) as draft:
            self._write(data, draft)

    def _write(self, data: Any, path: Path) -> None:
        raise DatasetError(f"{self.filepath} is filled by nodes, and is not an output.")

    def _exists(self) -> bool:
        return self.filepath.exists()

    def _describe(self) -> dict[str, Any]:
        return {"filepath": str(self.filepath)}


class Atomic(Folder):
    """One of kedro-datasets' files or, with ``fold_suffix``, a folder that has one for each fold."""

    def __init__(
        self,
        filepath: str,
        dataset: str,
        fold_suffix: str = "",
        metadata: dict[str, Any] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(filepath, metadata)
        self._config, self._fold_suffix = {"type": dataset, **options}, fold_suffix

    def _at(self, path: Path) -> AbstractDataset:
        return AbstractDataset.from_config(path.name, self._config | {"filepath": path.as_posix()})

    def load(self) -> Any:
        if self._fold_suffix:
            files = (path for path in sorted(self.filepath.iterdir()) if path.suffix == self._fold_suffix)
            return {path.stem: self._at(path).load() for path in files}
        return self._at(self.filepath).load()

    def _write(self, data: Any, path: Path) -> None:
        if self._fold_suffix:
            for fold, part in data.items():
                self._at(path / f"{fold}{self._fold_suffix}").save(part)
        else:
            self._at(path).save(data)


class Record(Folder):
    """A dataclass, or one for each fold, as JSON."""

    def __init__(
        self, filepath: str, record: str, by_fold: bool = False, metadata: dict[str, Any] | None = None
    ) -> None:
        super().__init__(filepath, metadata)
        kind = load_obj(record)
        self._adapter: TypeAdapter[Any] = TypeAdapter(dict[str, kind] if by_fold else kind)  # type: ignore[valid-type]

    def load(self) -> Any:
        return self._adapter.validate_json(self.filepath.read_bytes())

    def _write(self, data: Any, path: Path) -> None:
        path.write_bytes(self._adapter.dump_json(data, indent=1))


class Bundles(Folder):
    """A model bundle, or one for each fold."""

    def _write(self, data: Bundle | dict[str, Bundle], path: Path) -> None:
        for name, bundle in (data if isinstance(data, dict) else {"": data}).items():
            write_bundle(bundle, path / name)
