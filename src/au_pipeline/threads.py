"""Work on threads. Decoding, warping and the networks all release the interpreter's lock."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Condition, Event, Lock, Semaphore, Thread
from typing import Generic, TypeVar

T = TypeVar("T")
Result = TypeVar("Result")


def map_threads(
    work: Callable[[T, Event], Result], jobs: Iterable[T], threads: int, ahead: int = 16
) -> Generator[Result, None, None]:
    """``work(job, abandoned)`` for each job, in order, and at most ``ahead`` jobs a thread before it is asked for.

    The event is set when no more results are wanted.
    """
    abandoned = Event()
    if threads == 1:
        yield from (work(job, abandoned) for job in jobs)
        return
    pool, running = ThreadPoolExecutor(threads), deque[Future[Result]]()
    try:
        for job in jobs:
            running.append(pool.submit(work, job, abandoned))
            if len(running) == threads * ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def read_ahead(
    items: Iterable[T], weigh: Callable[[T], int], most: int, spare_cores: Semaphore | None = None
) -> Generator[T, None, None]:
    """The same items, made on a thread of their own, which pauses while those waiting weigh ``most`` or more.

    A chain of these may share ``spare_cores``: one at least, besides the caller's. A thread gives its core up only
    when it has to wait, so the slowest, which sets the pace, is never interrupted for one that has time to spare.
    """
    buffer = _Buffer(weigh, most, spare_cores or Semaphore(1))
    try:
        Thread(target=buffer.fill, args=[items], daemon=True).start()
        yield from buffer.drain()
    finally:
        buffer.close()
        # Ctrl-C may come while the thread starts, when it cannot be joined yet.
        buffer.filling.acquire()
        buffer.filling.release()


class _Buffer(Generic[T]):
    def __init__(self, weigh: Callable[[T], int], most: int, cores: Semaphore) -> None:
        self._weigh, self._most, self._cores = weigh, most, cores
        self._items: deque[T] = deque()
        self._weight = 0
        self._closed = False
        self._error: Exception | None = None
        self._changed = Condition()
        self.filling = Lock()

    def fill(self, items: Iterable[T]) -> None:
        with self.filling, self._cores:
            if not self._closed:
                self._take(items)

    def _take(self, items: Iterable[T]) -> None:
        try:
            for item in items:
                with self._changed:
                    self._items.append(item)
                    self._weight += self._weigh(item)
                    self._changed.notify()
                self._wait_for(lambda: self._weight < self._most or self._closed)
                if self._closed:
                    return
        except Exception as error:
            self._error = error
        finally:
            self.close()

    def drain(self) -> Generator[T, None, None]:
        while True:
            self._wait_for(lambda: bool(self._items) or self._closed)
            with self._changed:
                if not self._items:
                    break
                item = self._items.popleft()
                self._weight -= self._weigh(item)
                if self._weight <= self._most // 2:  # waking the maker for each item costs more than it gains
                    self._changed.notify()
            yield item
        if self._error:
            raise self._error

    def _wait_for(self, is_ready: Callable[[], bool]) -> None:
        if not is_ready():
            self._cores.release()
            with self._changed:
                self._changed.wait_for(is_ready)
            self._cores.acquire()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
