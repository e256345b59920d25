"""Jobs on the workers of a Dask cluster, which share this machine's files. A lost worker's jobs go to others."""

import os
import pickle
import socket
import time
from collections.abc import Callable, Collection, Generator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import cv2

from au_pipeline.allocator import reuse_frame_memory
from au_pipeline.errors import UserError
from au_pipeline.files import source_fingerprint
from au_pipeline.progress import console

Job = TypeVar("Job")
Result = TypeVar("Result")
# Paths, each with the size that it has here. A folder's is 0.
_Sizes = tuple[tuple[str, int], ...]

_MOST_FOLDERS_CHECKED = 100
_SECONDS_BETWEEN_ROLL_CALLS = 1
_SAME_RELEASE = "Install this machine's version of au-pipeline[cluster] for the workers, and restart them."
_RESUME = "Run again; finished files are kept."


@dataclass(frozen=True)
class Cluster:
    """A scheduler's address, the files that its jobs read, and the folder in which they write."""

    scheduler: str
    reads: Collection[str | Path] = ()
    writes: Path | None = None

    def run(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Generator[tuple[int, Result], None, None]:
        """Each job's place and ``work(job)``, as they finish. A job may run twice, and its paths must be absolute."""
        sizes = _sizes([*_one_a_folder(self.reads), *filter(None, [self.writes])])
        finished: SimpleQueue[Future[Result]] = SimpleQueue()
        with closing(_Connection(self.scheduler)) as connection:
            places = {}
            for place, job in enumerate(jobs):
                future = connection.submit(_Call(_run_on_worker, (_release(), sizes, pickle.dumps((work, job)))))
                places[future] = place
                future.add_done_callback(finished.put)
            while places:
                try:
                    future = finished.get(timeout=_SECONDS_BETWEEN_ROLL_CALLS)
                except Empty:
                    connection.check_for_workers()
                else:
                    yield places.pop(future), connection.result(future)


@dataclass(frozen=True)
class _Call:
    """Unpickling it makes the call. So the scheduler sees only bytes, and a worker that lacks our code can say so."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


class _Connection:
    """A Dask client whose failures are told in the user's terms."""

    def __init__(self, address: str) -> None:
        try:
            import dask.config
            import dask.utils
            import distributed
        except ModuleNotFoundError as error:
            raise UserError("A scheduler needs Dask, which is missing. Install au-pipeline[cluster].") from error
        self._name, self._killed = f"Dask scheduler at {address}", distributed.KilledWorker
        self._patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        self._deserted_at: float | None = None
        try:
            distributed.comm.get_address_host_port(address)  # a client that fails on this complains again at exit
            self._client = distributed.Client(address, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise UserError(
                f"Cannot use {address!r} as a Dask scheduler ({error}). Give its address, such as tcp://node1:8786."
            ) from error
        except OSError as error:
            raise UserError(
                f"The {self._name} did not answer in {self._patience:g} s. Check the address, and that "
                "`dask scheduler` is running there."
            ) from error
        self._executor = self._client.get_executor(pure=False)

    def submit(self, call: _Call) -> Future:
        return self._executor.submit(pickle.loads, pickle.dumps(call))

    def result(self, future: Future[Result]) -> Result:
        try:
            return future.result()
        except ImportError as error:
            raise UserError(f"A worker of the {self._name} cannot run the job ({error}). {_SAME_RELEASE}") from error
        except self._killed as error:
            raise UserError(
                f"{error.allowed_failures + 1} workers in turn died on the same job, most likely for lack of memory. "
                f"Raise their --memory-limit. {_RESUME}"
            ) from error
        except CancelledError as error:
            raise self._lost() from error

    def check_for_workers(self) -> None:
        """Dask itself would wait for them for ever."""
        try:
            has_workers = self._client.status == "running" and self._client.nthreads()
        except OSError as error:
            raise self._lost() from error
        if has_workers:
            self._deserted_at = None
        elif self._client.status != "running":
            raise self._lost()
        elif self._deserted_at is None:
            self._deserted_at = time.monotonic()
            console.print(f"  The {self._name} has no workers. Waiting {self._patience:g} s for one.")
        elif time.monotonic() - self._deserted_at > self._patience:
            raise UserError(f"The {self._name} has no workers. Start some with `dask worker`. {_RESUME}")

    def close(self) -> None:
        self._client.close()

    def _lost(self) -> UserError:
        return UserError(f"The connection to the {self._name} was lost. {_RESUME}")


def _run_on_worker(release: str, sizes: _Sizes, task: bytes) -> Any:
    """Every job checks its worker, as workers may join at any time."""
    worker = f"The Dask worker on {socket.gethostname()}"
    if release != _release():
        raise UserError(f"{worker} has AU Pipeline {_release()}, and this is {release}. {_SAME_RELEASE}")
    for path, size in sizes:
        if (seen := _size(path)) != size:
            raise UserError(
                f"{worker} {'cannot read' if seen is None else 'has another file at'} {path}. Put the inputs and "
                "outputs on a disk that all machines share under the same path, and run the workers as your user."
            )
    cv2.setNumThreads(1)
    reuse_frame_memory()
    work, job = pickle.loads(task)
    try:
        return work(job)
    except UserError as error:
        raise UserError(f"{worker} reports: {error}") from error


@cache
def _release() -> str:
    """It is read once, so a worker that outlives an update of its files still answers for the code that it loaded."""
    return f"{version('au-pipeline')} (source {source_fingerprint(Path(__file__).parent)[:8]})"


def _one_a_folder(files: Collection[str | Path]) -> list[Path]:
    """Mounts differ by folder, so a sample will do."""
    chosen = list({path.parent: path for path in map(Path, dict.fromkeys(files))}.values())
    return chosen[:: 1 + len(chosen) // _MOST_FOLDERS_CHECKED]


def _sizes(paths: list[Path]) -> _Sizes:
    """What cannot be read here, such as a folder inside a zip, is stood for by what holds it."""
    readable = (
        next(one for one in (path, *path.parents) if os.access(one, os.R_OK)) for path in map(Path.absolute, paths)
    )
    return tuple({str(path): _size(path) or 0 for path in readable}.items())


def _size(path: str | Path) -> int | None:
    if not os.access(path, os.R_OK):
        return None
    return 0 if Path(path).is_dir() else Path(path).stat().st_size
