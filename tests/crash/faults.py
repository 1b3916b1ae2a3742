"""What goes wrong. Each returns once its cause has passed, or with what will end it."""

import time
from contextlib import suppress

import psutil

from tests.processes import is_gone, kill, wait_for


def kill_worker(rig, rng):
    kill(_busy_worker(rig, rng))


def freeze_worker(rig, rng):
    """It wakes when another has its job, unless its cluster has killed it by then."""
    worker = _busy_worker(rig, rng)

    def thaw():
        with suppress(psutil.NoSuchProcess):
            worker.resume()

    worker.suspend()
    wait_for(lambda: worker.status() == psutil.STATUS_STOPPED)
    if rig.stranded_jobs():
        return thaw
    thaw()  # it had just finished
    return freeze_worker(rig, rng)


def kill_cluster(rig, rng):
    cluster = _busy_worker(rig, rng).parent()
    workers = cluster.children()
    kill(cluster)
    wait_for(lambda: all(map(is_gone, workers)))


def kill_web(rig, rng):
    kill(*wait_for(lambda: rig.children("web")))


def kill_embedded_model(rig, rng):
    kill(*wait_for(lambda: rig.children("models")))


def kill_everything(rig, rng):
    rig.kill()
    rig.start()


def restart_postgres(rig, rng):
    _restart(rig.postgres, rng)


def restart_redis(rig, rng):
    _restart(rig.redis, rng)


def model_429(rig, rng):
    _spoil_calls(rig, rng, 429)


def model_500(rig, rng):
    _spoil_calls(rig, rng, 500)


def model_hangs(rig, rng):
    _spoil_calls(rig, rng, "hang")


def model_cuts_off(rig, rng):
    _spoil_calls(rig, rng, "cut")


ON_ONE_MACHINE = [
    *(kill_worker, freeze_worker, kill_cluster, kill_web, kill_everything),
    *(model_429, model_500, model_hangs, model_cuts_off),
]
ON_SEVERAL = [*ON_ONE_MACHINE, restart_postgres, restart_redis]
WITH_EMBEDDED_MODEL = [kill_embedded_model, kill_embedded_model, kill_worker]


def _busy_worker(rig, rng):
    workers = rig.busy_until(rig.busy_workers)
    return workers[rng.choice(sorted(workers))]


def _restart(service, rng):
    service.kill()
    time.sleep(rng.uniform(0, 3))
    service.start()


def _spoil_calls(rig, rng, mood):
    spoilt = []

    def spoil(asked):
        spoilt.append(asked)
        return mood

    rig.model.mood = spoil
    rig.busy_until(lambda: spoilt)
    time.sleep(rng.uniform(0, 1.5))
    rig.model.mood = lambda asked: None
    # Or the next fault could use up the same call's tries, which rightly pauses its session.
    for one in spoilt:
        wait_for(lambda one=one: _was_answered_since(rig.model, one))


def _was_answered_since(model, spoilt):
    return any(
        (later.model, later.prompt) == (spoilt.model, spoilt.prompt) and later.was_answered
        for later in model.asked[model.asked.index(spoilt) :]
    )
