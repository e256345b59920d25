"""Prints a digest of the installed package. A workspace's DVC stages depend on it."""

from pathlib import Path

from au_pipeline.files import file_digest, fingerprint


def package_fingerprint(package: Path) -> str:
    files = (path for path in package.rglob("*") if path.is_file() and path.parent.name != "__pycache__")
    digests = {path.relative_to(package).as_posix(): file_digest(path) for path in files}
    return fingerprint(digests)


if __name__ == "__main__":
    print(package_fingerprint(Path(__file__).parents[1]))
