import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.errors import Busy, Hiccup
from engine.web.values import Pace
from sessions_app.models import Cached, Trouble, Visit
from sessions_app.web.cache import UserCache
from sessions_app.web.turnstile import SharedTurnstile


def wait_for_turn(name, pace):
    """Each call has a turnstile of its own, as each worker has."""
    try:
        with SharedTurnstile().turn(name, pace, 0):
            return 0
    except Busy as busy:
        return busy.retry_after


def test_a_rate_limit_counts_every_worker_s_calls_and_no_other_service_s():
    waits = [wait_for_turn(name, Pace(2, 60)) for name in ("a", "a", "a", "b")]
    assert [wait > 30 for wait in waits] == [False, False, True, False]


def test_no_more_run_at_once_than_the_pace_allows():
    together, inside, most = threading.Barrier(4), [], []

    def visit(_):
        with SharedTurnstile().turn("host", Pace(at_once=4), 60):
            inside.append(1)
            most.append(len(inside))
            together.wait(60)
            inside.pop()

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(visit, range(12)))
    assert max(most) == 4


def test_a_killed_worker_s_turn_lapses():
    (turn := SharedTurnstile().turn("a", Pace(at_once=1), 0)).__enter__()
    assert wait_for_turn("a", Pace(at_once=1))
    Visit.objects.update(until=1)
    assert not wait_for_turn("a", Pace(at_once=1))
    turn.__exit__(None, None, None)


def test_a_hold_keeps_everyone_out_and_is_never_shortened():
    SharedTurnstile().hold("a", 600)
    SharedTurnstile().hold("a", 1)
    assert wait_for_turn("a", Pace()) > 500


def test_three_failures_in_a_row_rest_a_service_for_a_while():
    turnstile = SharedTurnstile()
    for failure in ("down", "down", "", "down", "down"):
        turnstile.note("a", failure)
    assert not turnstile.resting("a")
    turnstile.note("a", "still down")
    assert turnstile.resting("a") == "still down"
    Trouble.objects.update(failed_at=1)
    assert not turnstile.resting("a")


def test_the_cache_is_each_user_s_own_expires_and_keeps_no_failure(user, django_user_model):
    other = django_user_model.objects.create_user("other")
    own, theirs = (UserCache(one.pk) for one in (user, other))

    def fail():
        raise Hiccup("down")

    with pytest.raises(Hiccup):
        own.get("key", str, fail)
    assert own.get("key", str, lambda: "") == UserCache(user.pk).get("key", str, fail) == ""
    assert theirs.get("key", str, lambda: "theirs") == "theirs"
    Cached.objects.update(until=1)
    assert UserCache(user.pk).get("key", str, lambda: "new") == "new"
