"""Folders that have a configuration of their own."""

import pytest

from tests.checks.helpers import overlay
from tests.support import objects as o


def test_a_folder_with_its_own_configuration_is_judged_by_it_from_anywhere(repo):
    repo.write(
        {"a.yaml": o.BROKEN, "team/a.yaml": o.BROKEN, "team/.dralint.yaml": {"rules": {"undeclared-claim": "warning"}}}
    )
    whole = repo.commit().report("--inventory=-", stdin=o.dump(o.device_class()))
    assert [(f["path"], f["severity"]) for f in whole["findings"]] == [("a.yaml", "error"), ("team/a.yaml", "warning")]
    assert (whole["findings"][1:], whole["summary"]["files"]) == (repo.findings("team/a.yaml"), 2)


def test_the_summary_names_the_releases_that_were_used(repo):
    repo.write({"a/x.yaml": o.BROKEN, "a/.dralint.yaml": {"kubernetes-version": "1.34"}}).commit()
    assert repo.report()["summary"]["kubernetes_version"] == "1.34"
    assert repo.write({"x.yaml": o.BROKEN}).report()["summary"]["kubernetes_version"] == "1.37, 1.34"


AS_WARNING = {"rules": {"undeclared-claim": "warning"}}


def test_the_counts_of_several_projects_add_up(repo):
    pod = o.broken_pod(annotations={"dralint/ignore": "undeclared-claim"})
    for folder in ("a", "b"):
        repo.write(
            {f"{folder}/.dralint.yaml": "", f"{folder}/x.yaml": [o.template(), pod, o.pod("b", template="${X}")]}
        )
    summary = repo.report("a", "b")["summary"]
    assert [summary[key] for key in ("files", "objects", "suppressed", "skipped")] == [2, 6, 2, 2]


def test_a_chosen_configuration_holds_for_nested_projects_too(repo):
    repo.write({"ci.yaml": AS_WARNING, "team/.dralint.yaml": "", "team/a.yaml": o.BROKEN}).commit()
    assert repo.one("--config=ci.yaml")["severity"] == "warning"


def test_a_nested_project_is_left_out_if_it_is_excluded_or_not_named(repo):
    repo.write({"a.yaml": o.BROKEN, "team/.dralint.yaml": "", "team/a.yaml": o.BROKEN}).commit()
    assert repo.one("a.yaml")["path"] == "a.yaml"
    assert repo.write({".dralint.yaml": {"exclude": ["team/"]}}).one()["path"] == "a.yaml"


def test_tracked_only_sees_no_new_file(repo):
    repo.write({"a.yaml": o.BROKEN}).commit().write({"b.yaml": o.BROKEN})
    assert repo.one("--tracked-only")["path"] == "a.yaml"


def test_the_configuration_is_found_from_a_folder_below(repo, monkeypatch):
    repo.write({".dralint.yaml": AS_WARNING, "app/a.yaml": o.BROKEN})
    monkeypatch.chdir("app")
    assert repo.one()["severity"] == "warning"


def test_each_of_several_nested_projects_is_judged_once(repo):
    folders = ["a", "a/inner", "b"]
    for folder in folders:
        repo.write({f"{folder}/.dralint.yaml": AS_WARNING, f"{folder}/app.yaml": o.BROKEN})
    findings = repo.commit().findings()
    assert [(finding["path"], finding["severity"]) for finding in findings] == [
        (f"{folder}/app.yaml", "warning") for folder in folders
    ]


def test_a_kustomization_may_leave_the_project_but_not_the_repository(repo):
    repo.write(overlay("outside", o.broken_pod("outside")) | overlay("repository/base", *o.BROKEN))
    repo.write(overlay("repository/team", bases=["../base", "../../outside"]) | {"repository/team/.dralint.yaml": ""})
    repo.git("init", "repository")
    report = repo.report("repository/team")
    assert [finding["path"] for finding in report["findings"]] == ["repository/base/app.yaml"]
    (skip,) = report["skipped"]
    assert "outside the project" in skip["reason"]


def test_patterns_of_a_configuration_elsewhere_count_from_the_project(repo):
    repo.write({"ci/dralint.yaml": {"exclude": ["/vendor/"]}, "vendor/a.yaml": o.BROKEN}).commit()
    assert repo.rules("--config=ci/dralint.yaml") == []


def test_a_named_file_is_checked_though_git_ignores_it(repo):
    repo.write({".gitignore": "a.yaml\n", "a.yaml": o.BROKEN}).commit()
    assert (repo.rules(), repo.rules("a.yaml")) == ([], ["undeclared-claim"])


def test_the_fixes_of_several_projects_add_up(repo):
    for folder in ("a", "b"):
        repo.write({f"{folder}/.dralint.yaml": "", f"{folder}/app.yaml": o.BROKEN})
    assert repo.report("a", "b", "--fix")["summary"]["fixed"] == 2


def test_a_configuration_that_is_a_broken_link_is_an_error(repo):
    (repo.write({"a.yaml": o.BROKEN}).path / ".dralint.yaml").symlink_to("gone.yaml")
    result = repo.run()
    assert result.code == 2
    assert "cannot read the configuration .dralint.yaml" in result.err


@pytest.mark.parametrize(("folder", "with_git"), [("team", False), ("team", True), ("team/prod", True)])
def test_an_overlay_of_a_nested_project_is_named_from_the_top(repo, folder, with_git):
    repo.write(overlay(f"{folder}/base", *o.BROKEN) | overlay(folder, bases=["base"]) | {"team/.dralint.yaml": ""})
    if with_git:
        repo.commit()
    assert repo.one()["message"].endswith(f"(in overlay {folder})")
