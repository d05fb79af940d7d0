import os
import random

import pytest

from tests.conformance.control_plane import minor_version, running
from tests.support.pages import TOUR_CLUSTER

SEED = int(os.environ.get("DRALINT_SEED") or random.randrange(10**6))
SCALE = int(os.environ.get("DRALINT_SCALE", "1"))
GATES = "DRAConsumableCapacity=true,DRAPartitionableDevices=true,DRADeviceTaints=true,DRAExtendedResource=true"


@pytest.fixture
def rng(request):
    yield random.Random(f"{SEED} {request.node.name}")
    print(f"to repeat this run: DRALINT_SEED={SEED}")


@pytest.fixture(scope="session")
def needs_v1():
    if minor_version() < 34:
        pytest.skip("this server has no resource.k8s.io/v1")


@pytest.fixture(scope="module")
def tour_plane(tmp_path_factory, needs_v1):
    """A default cluster with the hardware of the sample inventory."""
    with running(tmp_path_factory.mktemp("plane")) as plane:
        assert plane.kubectl("create", "-f", TOUR_CLUSTER).returncode == 0
        for name in ("vision", "speech"):
            assert plane.kubectl("create", "namespace", name).returncode == 0
        yield plane


@pytest.fixture
def tour(tour_plane):
    yield tour_plane
    tour_plane.wipe()
