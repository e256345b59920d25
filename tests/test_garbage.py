import gc
import weakref

from au_pipeline.garbage import collecting_after


class Cycle:
    def __init__(self):
        self.itself = self


def test_a_blocks_cycles_are_freed_and_older_objects_can_still_be():
    older = Cycle()
    with collecting_after():
        inner = Cycle()
        gc.collect()  # which makes it old
        inner = weakref.ref(inner)
    assert inner() is None
    older = weakref.ref(older)
    gc.collect()
    assert older() is None
