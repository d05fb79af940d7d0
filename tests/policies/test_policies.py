import pytest

from tests.support import objects as o
from tests.support.gpu_users import with_policy

TWO = o.template(requests=[o.request(count=2)])
LEGACY = o.workload(replicas=3, template=None, containers=[o.container(uses=(), limits={"nvidia.com/gpu": 1})])


@pytest.mark.parametrize(
    ("policy", "objects", "at"),
    [
        ({"allowed_classes": ["mig.*"]}, [o.template(), o.pod()], "gpu.nvidia.com"),
        ({"allowed_classes": ["gpu.*"]}, [o.template(), o.pod()], None),
        ({"forbid": ["admin-access"]}, [o.claim(requests=[o.request(adminAccess=True)])], "adminAccess: true"),
        (
            {"forbid": ["allocation-mode-all"]},
            [o.claim(requests=[o.request(allocationMode="All")])],
            "allocationMode: All",
        ),
        ({"forbid": ["legacy-limits"]}, [LEGACY], "nvidia.com/gpu: 1"),
        ({"claims": "dedicated"}, [o.claim(), o.pod(claim="team-gpu")], "team-gpu"),
        ({"claims": "shared"}, [o.template(), o.pod()], "one-gpu"),
        ({"require_selectors": True}, [o.template(), o.pod()], "gpu.nvidia.com"),
        ({"max_devices": {"pod": 1}}, [TWO, o.pod()], "one-gpu"),
        ({"max_devices": {"pod": 1, "classes": ["mig.*"]}}, [TWO, o.pod()], None),
        ({"max_devices": {"pod": 2, "workload": 5}}, [TWO, o.workload(replicas=3)], "one-gpu"),
        ({"max_devices": {"workload": 2}}, [LEGACY], "nvidia.com/gpu: 1"),
        ({"max_devices": {"workload": 1}}, [o.claim(), o.workload(replicas=3, claim="team-gpu")], None),
        ({"max_devices": {"namespace": 3}}, [TWO, o.pod("a", "ml"), o.pod("b", "ml")], "one-gpu"),
        ({"max_devices": {"namespace": 3}}, [TWO, o.pod("a", "ml"), o.pod("b", "web")], None),
        ({"expression": "workload.devices <= 5"}, [TWO, o.workload(replicas=3)], "one-gpu"),
        ({"expression": "request.driver != 'gpu.nvidia.com'", "each": "request"}, [TWO, o.pod()], "one-gpu"),
        ({"expression": "workload.legacyLimits == {}"}, [LEGACY], "nvidia.com/gpu: 1"),
    ],
)
def test_each_kind_of_policy(repo, policy, objects, at):
    found = with_policy(repo, *objects, **policy).findings()
    assert [(f["rule"], f["effect"], repo.text_at(f)) for f in found] == ([("ours", "policy", at)] if at else [])


@pytest.mark.parametrize(
    ("scope", "holds"),
    [
        ({"namespaces": ["team-*"]}, True),
        ({"namespaces": ["ml"]}, False),
        ({"labels": {"tier": "web"}}, True),
        ({"labels": {"tier": "db"}}, False),
        ({"paths": ["a.yaml"]}, True),
        ({"paths": ["b/"]}, False),
    ],
)
def test_a_claim_is_in_the_scope_of_its_users(repo, scope, holds):
    objects = o.template(), o.pod(namespace="team-a", labels={"tier": "web"})
    assert with_policy(repo, *objects, allowed_classes=[], match=scope).rules() == ["ours"] * holds
    assert with_policy(repo, *objects, allowed_classes=[], except_=scope).rules() == ["ours"] * (not holds)


def test_a_policy_is_like_any_rule(repo):
    with_policy(
        repo, o.template(), o.pod(), claims="shared", severity="warning", description="Share cards.", message="ask us"
    )
    assert (repo.one("--select=ours")["severity"], repo.rules("--ignore=ours")) == ("warning", [])
    assert repo.one()["message"].startswith("ask us")
    assert "Share cards." in repo.run("explain").out
    assert "claims: shared" in repo.run("explain", "ours").out


@pytest.mark.parametrize(
    ("expression", "at"),
    [
        ("workload.podz < 2", "workload.podz"),
        ("workload.pods", "workload.pods"),
        ("true && workload.labels['team'] == 'a'", "workload.labels['team']"),
    ],
)
def test_a_policy_that_fails_points_at_itself_and_cannot_be_hidden(repo, expression, at):
    with_policy(repo, o.template(), o.pod(annotations={"dralint/ignore": "policy-error,ours"}), expression=expression)
    finding = repo.one("a.yaml", "--select=unused-claim")
    assert (finding["rule"], finding["path"], repo.text_at(finding)) == ("policy-error", ".dralint.yaml", at)
    assert repo.run("--write-baseline=b.json").code == 1


def test_suppressions_can_need_a_reason_or_be_refused(repo):
    bare, reasoned = {"dralint/ignore": "ours"}, {"dralint/ignore": "ours", "dralint/ignore-reason": "agreed"}
    strict = {"suppressions": {"require-reason": True}}
    assert (
        "needs a reason"
        in with_policy(repo, o.template(), o.pod(annotations=bare), config=strict, claims="shared").one()["help"]
    )
    assert with_policy(repo, o.template(), o.pod(annotations=reasoned), config=strict, claims="shared").findings() == []
    assert (
        "cannot be suppressed"
        in with_policy(repo, o.template(), o.pod(annotations=reasoned), claims="shared", suppressible=False).one()[
            "help"
        ]
    )


def test_policies_come_from_files_and_say_what_they_cannot_see(repo):
    repo.write({".dralint.yaml": {"policy-files": ["p.yaml"], "external": {"templates": ["*"]}}, "a.yaml": o.pod()})
    report = repo.write({"p.yaml": {"policies": [{"name": "small", "max-devices": {"pod": 1}}]}}).report()
    assert "policies cannot see" in report["skipped"][0]["reason"]
