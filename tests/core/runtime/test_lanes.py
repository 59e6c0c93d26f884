"""Jobs in the background."""

import threading
from queue import Queue

from pnn_classifier.core.runtime.lanes import Lane


def endless(started):
    def job(feedback):
        started.set()
        while True:
            feedback.check()

    return job


def test_a_new_job_overtakes_the_one_at_work_and_those_that_wait():
    done, started = Queue(), threading.Event()
    lane = Lane(done.put)
    lane.submit(endless(started))
    lane.submit(lambda _: done.put("stale"))
    started.wait()
    lane.overtake(lambda _: done.put("new"))
    lane.submit(lambda _: 1 / 0)
    assert done.get(timeout=30) == "new" and isinstance(done.get(timeout=30), ZeroDivisionError)
    lane.close()
    lane.submit(lambda _: done.put("late"))
    assert done.empty()


def test_a_lane_stands_still_while_the_one_that_it_yields_to_is_busy():
    started, ran = threading.Event(), threading.Event()
    first = Lane(print)
    second = Lane(print, yields_to=first)
    first.submit(endless(started))
    second.submit(lambda _: ran.set())
    assert started.wait(30) and not ran.wait(0.2)
    first.close()
    assert ran.wait(30)
    second.close()
