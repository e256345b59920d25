import threading
import time
from contextlib import closing
from itertools import count, islice

import pytest

from au_pipeline.threads import map_threads, read_ahead


def test_results_keep_their_order_when_early_jobs_are_slow():
    assert list(map_threads(lambda job, _: time.sleep(0.02 * (job == 0)) or job, range(99), 3)) == list(range(99))


def test_running_jobs_are_told_when_their_results_are_abandoned():
    told = []
    results = map_threads(
        lambda job, abandoned: time.sleep(0.05) if job == 0 else told.append(abandoned.wait(5)), range(2), 2
    )
    next(results)
    results.close()
    assert told == [True]


def test_reading_ahead_is_bounded():
    numbers = count()
    items = read_ahead(numbers, lambda _: 10, 30)
    assert [next(items) for _ in range(5)] == list(range(5))
    time.sleep(0.05)
    items.close()
    assert 5 < next(numbers) <= 8


def test_an_error_comes_after_the_items_before_it():
    items = read_ahead((6 // number for number in (3, 2, 0)), lambda _: 1, 9)
    assert [next(items), next(items)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(items)


@pytest.mark.parametrize("wanted", [40, 3])
def test_a_chain_works_on_no_more_cores_than_it_is_given_and_can_be_left(wanted):
    spare, working, counts = threading.Semaphore(1), set(), []

    def work(item):
        working.add(threading.get_ident())
        time.sleep(0.001)
        counts.append(len(working))
        working.remove(threading.get_ident())
        return item

    with (
        closing(read_ahead(map(work, range(40)), lambda _: 1, 4, spare)) as first,
        closing(read_ahead(map(work, first), lambda _: 1, 4, spare)) as second,
    ):
        assert list(map(work, islice(second, wanted))) == list(range(wanted))
    assert max(counts) <= 2


def test_ctrl_c_while_the_thread_starts_leaves_the_items_free_to_close(monkeypatch):
    start, begun = threading.Thread.start, threading.Event()

    def slow():
        while True:
            begun.set()
            time.sleep(0.2)
            yield 1

    def interrupted_start(thread):
        start(thread)
        begun.wait()
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted_start)
    items = slow()
    with pytest.raises(KeyboardInterrupt):
        next(read_ahead(items, lambda item: 1, 5))
    assert not items.gi_running
