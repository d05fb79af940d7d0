import pytest

from tests.support import objects as o
from tests.support.findings import found
from tests.support.stack import release

REFUSED = [("queue-refuses-claim", "team-gpu")]
LABEL = "kai.scheduler/queue"


def pod(scheduler="kai-scheduler", **spec):
    return o.pod(labels={LABEL: "team"}, schedulerName=scheduler, **spec)


def claim(queue=None, device_class=o.NVIDIA):
    made = o.claim(requests=[o.request(device_class=device_class)])
    made["metadata"]["labels"] = {LABEL: queue} if queue else {}
    return made


@pytest.mark.parametrize(("queue", "expected"), [(None, REFUSED), ("other", REFUSED), ("team", []), ("${QUEUE}", [])])
def test_the_label_of_a_named_claim(repo, queue, expected):
    assert found(repo, claim(queue), pod(claim="team-gpu")) == expected


@pytest.mark.parametrize(
    "objects",
    [
        [o.template(), pod()],
        [claim(device_class="dra.net"), pod(claim="team-gpu")],
        [claim(), pod("default-scheduler", claim="team-gpu")],
        [claim(), pod(claim="team-gpu"), release("kai-scheduler", "v0.12.3", {})],
        [claim(), pod(claim="team-gpu"), release("kai-scheduler", "v0.14.0", {"podgrouper": {"queueLabelKey": "q"}})],
    ],
)
def test_no_label_is_needed(repo, objects):
    assert found(repo, *objects) == []


def test_the_owners_label_wins(repo):
    job = o.workload("Job", labels={LABEL: "team"}, claim="team-gpu", schedulerName="kai-scheduler")
    job["spec"]["template"]["metadata"]["labels"] = {LABEL: "other"}
    assert found(repo, claim("team"), job) == []
    assert found(repo, claim("other"), job) == REFUSED


@pytest.mark.parametrize(("limit", "rules"), [(3, ["queue-refuses-claim"]), (4, []), (-1, []), ("${LIMIT}", [])])
def test_the_limit_of_the_queue(repo, limit, rules):
    queue = o.thing("scheduling.run.ai/v2", "Queue", "team", spec={"resources": {"gpu": {"limit": limit}}})
    repo.write({"queue.yaml": queue})
    assert repo.rules_for(o.template(requests=[o.request(count=4)]), pod()) == rules
