import pytest

from tests.crash.moody_model import MoodyModel
from tests.crash.rig import Rig
from tests.services import Postgres, Redis


@pytest.fixture
def moody():
    with MoodyModel(latency=0.3) as model:
        yield model
        model.shutdown()


@pytest.fixture
def one_machine(tmp_path, moody):
    with Rig(tmp_path, moody) as rig:
        yield rig


@pytest.fixture
def several(tmp_path, moody):
    with Postgres() as postgres, Redis() as redis, Rig(tmp_path, moody, postgres, redis) as rig:
        yield rig
