from au_pipeline.bundle.history import History, Memory


def test_what_is_kept_does_not_grow_with_the_video():
    history, most = History(Memory(10, 20)), 0
    for frame in range(3000):
        history.before(frame / 30)
        history.keep(frame / 30, frame)
        most = max(most, len(history._kept))
    assert most <= 6  # two periods of three frames


def test_a_clock_that_jumps_back_opens_a_new_clip():
    history = History(Memory(10, 20))
    history.keep(5.0, "old")
    assert history.before(1.0) == (None, 1)
    history.keep(1.0, "new")
    assert history.before(1.1) == ("new", 1)
