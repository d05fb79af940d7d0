"""The formats of `dralint usage`."""

import csv
import io
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support import objects as o
from tests.support.gpu_users import GPU, legacy_workload

NAMES = [
    "a|b",
    r"a\|b",
    "<img src=x>",
    "[link](https://evil.example)",
    "www.evil.example",
    "*bold* _it_ ~~x~~ `code`",
    "&amp; :smile: $x$",
    "</details>",
]


def shown(repo, *arguments):
    return repo.run("usage", *arguments).out


def html_of(markdown):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    return ElementTree.fromstring(f"<body>{html}</body>")


def test_a_bound_that_is_passed_says_by_how_much(repo):
    quota = o.thing("v1", "ResourceQuota", "gpus", "ml", spec={"hard": {f"requests.{GPU}": 0}})
    assert "[##########] 0 in the quota, 3 over" in shown(
        repo.write({"a.yaml": [quota, legacy_workload(3, namespace="ml")]})
    )


def test_a_repository_without_devices_and_a_change_without_any(repo):
    assert shown(repo.write({"a.yaml": o.thing("v1", "Namespace", "ml")})) == "No manifest asks for a device.\n"
    repo.write({"a.yaml": legacy_workload()}).commit()
    assert shown(repo, "--since=HEAD") == "The change since HEAD neither adds nor frees a device.\n"


def test_a_migration_adds_nothing_to_the_total(repo):
    repo.write({"a.yaml": legacy_workload(replicas=2)}).commit().write(
        {"a.yaml": [o.template(), o.workload(replicas=2)]}
    )
    text = shown(repo, "--since=HEAD")
    assert "gpu.nvidia.com  2 → 2    0       2 by claim (100%), 0 by legacy limit" in text
    assert "adds as many devices as it frees" in text


def test_verbose_names_every_workload(repo):
    repo.write({"a.yaml": [legacy_workload(name=name) for name in "abcde"]})
    assert "and 2 more" in shown(repo)
    assert "Deployment e (1)" in shown(repo, "--verbose")


def test_workloads_of_one_name_are_told_apart_by_their_files(repo):
    repo.write({"a.yaml": legacy_workload(), "b.yaml": legacy_workload()})
    assert "Deployment app in a.yaml (1) and Deployment app in b.yaml (1)" in shown(repo)


def test_a_huge_number_fills_the_bar(repo):
    config = {"hardware": [{"nodes": 1, "devices": 2, "class": o.NVIDIA}]}
    assert "[##########] 2 in" in shown(repo.write({"a.yaml": legacy_workload("1e400"), ".dralint.yaml": config}))


def test_all_is_explained(repo):
    repo.write({"a.yaml": [o.template(requests=[o.request(allocationMode="All")]), o.pod()]})
    assert "notice: allocationMode All counts as 32" in shown(repo)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_in_markdown(repo, name):
    repo.write({"a.yaml": legacy_workload(kind="DaemonSet", name=name, namespace=name)})
    page = html_of(shown(repo, "--format=markdown"))
    first_row = page.find("table/tbody/tr")
    assert [cell.text for cell in first_row] == [name, GPU, "1 or more", f"DaemonSet {name} (1)"]
    assert name in page.find("details/ul/li").text
    assert {element.tag for element in page.iter()}.isdisjoint(["a", "img", "em", "strong", "s", "code"])


def test_a_name_mentions_nobody_and_a_bar_is_code(repo):
    config = {"hardware": [{"nodes": 1, "devices": 2, "class": o.NVIDIA}]}
    repo.write({"a.yaml": legacy_workload(name="@all #12"), ".dralint.yaml": config})
    page = html_of(shown(repo, "--format=markdown"))
    assert "@\u2060all #\u206012" in "".join(page.itertext())
    assert page.find("table/tbody/tr/td/code").text == "[#####.....]"


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" +1", "' +1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=1", "a;'=1"),
        ("\t=1", "\\t=1"),
        ('a,"b"', 'a,"b"'),
        ("team-a", "team-a"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(repo, name, cell):
    repo.write({"a.yaml": legacy_workload(2, namespace=name)})
    (row,) = csv.DictReader(io.StringIO(shown(repo, "--format=csv")))
    assert (row["cluster"], row["namespace"], row["legacy"], row["devices"]) == ("", cell, "true", "2")


def test_csv_has_the_earlier_number_and_keeps_skips_out_of_the_table(repo):
    repo.write({"a.yaml": legacy_workload()}).commit().write({"a.yaml": legacy_workload(2, kind="DaemonSet")})
    result = repo.run("usage", "--format=csv", "--since=HEAD")
    (row,) = csv.DictReader(io.StringIO(result.out))
    assert (row["before"], row["devices"], row["complete"]) == ("1", "2", "false")
    assert result.err.startswith("skipped a.yaml")


def test_an_output_without_arrows(repo):
    repo.write({"a.yaml": legacy_workload()}).commit().write({"a.yaml": legacy_workload(2)})
    command = [sys.executable, "-m", "dralint", "usage", "--since=HEAD"]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert b"1 > 2" in done.stdout
