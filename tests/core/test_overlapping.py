import threading

from core.overlapping import Overlap


def test_work_runs_beside_its_starter_in_order_and_outlives_a_failure(caplog):
    overlap, may_end, ended, done = Overlap(), threading.Event(), threading.Event(), []
    overlap.start(lambda: done.append(may_end.wait(30)))
    done.append("started")
    may_end.set()
    overlap.start(lambda: 1 / 0)
    overlap.start(ended.set)
    assert ended.wait(30)
    assert done == ["started", True]
    assert "ZeroDivisionError" in caplog.text
