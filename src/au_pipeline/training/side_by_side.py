"""Several folds at once on a CPU. A small network gains far less from a second thread than from a second process."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event, Lock

from au_pipeline.threads import map_threads
from au_pipeline.training.trained import Trained


@dataclass(frozen=True)
class Company:
    """``size`` trainings share the cores. ``abandoned`` is set when their results are no longer wanted."""

    size: int
    abandoned: Event
    _bar: Lock

    @contextmanager
    def turn_at_bar(self) -> Iterator[bool]:
        """Whether this one may show its progress. The others keep the same pace."""
        has_bar = self._bar.acquire(blocking=False)
        try:
            yield has_bar
        finally:
            if has_bar:
                self._bar.release()


# Set for a training that is to run in a process of its own. Its thread here only waits for that.
COMPANY: ContextVar[Company | None] = ContextVar("company", default=None)


def side_by_side(train: Callable[[str], Trained], folds: Collection[str], size: int) -> dict[str, Trained]:
    if size < 2:
        return {fold: train(fold) for fold in folds}
    bar = Lock()

    def in_company(fold: str, abandoned: Event) -> Trained:
        COMPANY.set(Company(size, abandoned, bar))
        return train(fold)

    with closing(map_threads(in_company, folds, size)) as trainings:
        return dict(zip(folds, trainings, strict=True))
