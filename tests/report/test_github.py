"""The GitHub format."""

import re
from urllib.parse import unquote

from tests.report.awkward import CLAIM_NAME, PATH
from tests.support import objects as o


def test_an_annotation_holds_the_place_and_the_message(awkward):
    level, properties_text, message = re.fullmatch(
        r"::(\w+) (.*?)::(.*)\n", awkward.run("--format=github").out
    ).groups()
    properties = dict(item.split("=", 1) for item in properties_text.split(","))
    assert level == "error"
    assert unquote(properties["file"]) == PATH.replace("\x1b", "\\x1b")
    assert properties["line"] == str(awkward.one()["line"])
    assert CLAIM_NAME.replace("\x1b", "\\x1b") in unquote(message)


def logged(repo, *args):
    """What GitHub's log shows: the level and the message of each command."""
    return re.findall(r"^::(\w+) .*?::(.*)$", repo.run("--format=github", *args).out, re.M)


def test_the_log_has_the_place_and_the_rule_of_every_finding(repo):
    repo.write(
        {"template.yaml": o.template(), **{f"{number}.yaml": o.broken_pod(f"a{number}") for number in range(25)}}
    )
    expected = ["{path}:{line}:{column}: {rule}: {message}; {help}".format(**each) for each in repo.findings()]
    assert len(expected) == 25
    assert [message for _, message in logged(repo)] == expected


def test_the_most_serious_findings_come_first(repo):
    no_device = {f"a{number}.yaml": o.pod(f"a{number}", containers=[o.container(uses=[])]) for number in range(11)}
    repo.write({"template.yaml": o.template(), **no_device, "b.yaml": o.pod("b", template="missing")})
    repo.write({"a.yaml": o.template("unused"), "z.yaml": o.broken_pod("z")})
    first_of_each_rule = dict.fromkeys((level, message.split(": ")[1]) for level, message in logged(repo))
    assert list(first_of_each_rule) == [
        ("error", "undeclared-claim"),
        ("error", "unattached-claim"),
        ("warning", "claim-not-found"),
        ("notice", "unused-claim"),
    ]
