"""GitHub and GitLab count paths from the top of the repository, wherever dralint was started."""

import os
import re

import pytest

from tests.support import objects as o
from tests.support.git import add_submodule, at, git


def paths_in_github(repo, *args):
    return re.findall(r"^::error file=(.*?),.*?::(.*?):\d+:\d+: ", repo.run("--format=github", *args).out, re.M)[0]


def paths_in_sarif(repo, *args):
    (run,) = repo.run("--format=sarif", *args).json["runs"]
    (result,) = run["results"]
    locations = result["locations"] + result["relatedLocations"]
    return [location["physicalLocation"]["artifactLocation"]["uri"] for location in locations]


def paths_in_gitlab(repo, *args):
    return [issue["location"]["path"] for issue in repo.run("--format=gitlab", *args).json]


def reported_path(repo, *args):
    """The path of the only finding, on which all three formats agree."""
    (path,) = {*paths_in_github(repo, *args), *paths_in_sarif(repo, *args), *paths_in_gitlab(repo, *args)}
    return path


@pytest.mark.parametrize(("folder", "named"), [(".", "."), ("apps", "."), ("apps/web", "a.yaml"), ("docs", "../apps")])
def test_any_working_folder_gives_the_same_path(repo, folder, named):
    repo.write({"apps/web/a.yaml": o.BROKEN, "docs/index.txt": ""}).commit()
    os.chdir(folder)
    assert reported_path(repo, named) == "apps/web/a.yaml"


def test_a_nested_project_is_not_the_top(repo):
    repo.write({"team/.dralint.yaml": "", "team/a.yaml": o.BROKEN}).commit()
    os.chdir("team")
    assert reported_path(repo) == "team/a.yaml"
    assert repo.one()["path"] == "a.yaml"


@pytest.mark.parametrize("named", [".", "checkout", "checkout/apps/a.yaml"])
def test_a_checkout_in_a_folder_of_the_workspace(repo, monkeypatch, named):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(repo.path))
    at(repo, "checkout").write({"apps/a.yaml": o.BROKEN}).commit()
    assert reported_path(repo, named) == "apps/a.yaml"


def test_a_file_of_a_second_checkout_is_not_taken_for_one_of_the_first(repo):
    repo.commit()
    at(repo, "other").write({"a.yaml": o.BROKEN}).commit()
    assert reported_path(repo, "other") == "other/a.yaml"


@pytest.mark.parametrize(("folder", "named"), [(".", "outer"), ("outer", "."), ("outer/vendor/middle/inner", ".")])
def test_a_submodule_counts_from_its_superproject(repo, folder, named):
    inner = at(repo, "inner").write({"a.yaml": o.BROKEN}).commit()
    middle = at(repo, "middle").commit()
    add_submodule(middle, inner, "inner")
    add_submodule(at(repo, "outer").commit(), middle, "vendor/middle")
    os.chdir(folder)
    assert reported_path(repo, named) == "vendor/middle/inner/a.yaml"


def test_a_linked_worktree_inside_the_repository_is_a_top_of_its_own(repo):
    git(repo.write({"apps/a.yaml": o.BROKEN}).commit(), "worktree", "add", "-q", "trees/second")
    os.chdir("trees/second/apps")
    assert reported_path(repo) == "apps/a.yaml"


@pytest.mark.parametrize(
    ("variable", "expected"), [("GITHUB_WORKSPACE", "apps/a.yaml"), ("CI_PROJECT_DIR", "apps/a.yaml"), ("A", "a.yaml")]
)
def test_without_a_repository_the_ci_system_says_where_the_top_is(repo, monkeypatch, variable, expected):
    monkeypatch.setenv(variable, str(repo.path))
    repo.write({"apps/a.yaml": o.BROKEN})
    os.chdir("apps")
    assert reported_path(repo) == expected


def test_a_finding_in_a_link_is_shown_in_the_file_behind_it(repo):
    repo.write({"shared/app.txt": o.BROKEN})
    os.symlink(os.path.join("shared", "app.txt"), "a.yaml")
    assert reported_path(repo.commit()) == "shared/app.txt"


def test_standard_input_has_no_folder(repo):
    repo.write({"apps/index.txt": ""}).commit()
    os.chdir("apps")
    (issue,) = repo.run("--format=gitlab", "-", stdin=o.BROKEN_TEXT).json
    assert issue["location"]["path"] == "<stdin>"


def test_a_skipped_file_counts_from_the_top_too(repo):
    repo.write({"apps/deploy": f"#!/bin/sh\nkubectl apply -f - <<EOF\n{o.BROKEN_TEXT}EOF\n"}).commit()
    os.chdir("apps")
    (run,) = repo.run("--format=sarif").json["runs"]
    (notification,) = run["invocations"][0]["toolExecutionNotifications"]
    assert notification["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "apps/deploy"
