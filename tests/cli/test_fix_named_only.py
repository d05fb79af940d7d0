"""`--fix-named-only`, with which the hook `dralint-fix` edits some files and checks all."""

import pytest

from tests.support import objects as o

NAMES = ["apps/a.yaml", "apps/b.yaml", "jobs/c.yaml"]
HOOK = ["--tracked-only", "--fix", "--fix-named-only"]


@pytest.fixture
def project(repo):
    pods = {name: o.broken_pod(f"app-{number}") for number, name in enumerate(NAMES)}
    return repo.write({"template.yaml": o.template(), **pods}).commit()


def still_broken(repo):
    return [name for name in NAMES if "gpus" in repo.read(name)]


def reported(repo, *args):
    return [finding["path"] for finding in repo.findings(*args)]


def test_the_named_file_is_fixed_and_the_others_are_reported(project):
    assert reported(project, *HOOK, "apps/a.yaml") == still_broken(project) == ["apps/b.yaml", "jobs/c.yaml"]


def test_with_no_file_nothing_is_fixed_and_everything_is_checked(project):
    assert reported(project, *HOOK) == still_broken(project) == NAMES


def test_a_folder_limits_what_is_checked_and_is_not_fixed_as_a_whole(project):
    assert reported(project, *HOOK, "apps", "apps/a.yaml", "jobs/c.yaml") == ["apps/b.yaml"]
    assert still_broken(project) == ["apps/b.yaml", "jobs/c.yaml"]


def test_only_the_untracked_files_that_are_named_are_seen(project):
    project.write({"named.yaml": o.broken_pod("named"), "other.yaml": o.broken_pod("other")})
    assert reported(project, *HOOK, "named.yaml") == NAMES
    assert "gpus" not in project.read("named.yaml")


def test_a_named_file_of_a_nested_project_is_fixed(project):
    project.write({"jobs/.dralint.yaml": "", "jobs/template.yaml": o.template()}).commit()
    assert reported(project, *HOOK, "jobs/c.yaml") == still_broken(project) == ["apps/a.yaml", "apps/b.yaml"]


def test_an_excluded_file_stays_as_it_is(project):
    project.write({".dralint.yaml": {"exclude": ["jobs/"]}}).commit().run(*HOOK, *NAMES)
    assert still_broken(project) == ["jobs/c.yaml"]


def test_with_fix_staged_only_a_file_must_be_both_named_and_staged(project):
    project.write({name: project.read(name) + "# changed\n" for name in NAMES}).git("add", "apps")
    project.run(*HOOK, "--fix-staged-only", "apps/b.yaml", "jobs/c.yaml")
    assert still_broken(project) == ["apps/a.yaml", "jobs/c.yaml"]


def test_a_file_after_the_inventory_is_not_taken_for_another_inventory(project):
    hardware = [o.device_class(), o.node("a"), o.resource_slice("a", [o.device("gpu-0")])]
    project.write({"dumps/a.yaml": hardware, "dumps/b.yaml": o.resource_slice("a", [o.device("gpu-1")], pool="b")})
    project.commit()
    arguments = [*HOOK, "--inventory", "dumps/a.yaml"]
    assert project.report(*arguments, "dumps/b.yaml") == project.report(*arguments)


@pytest.mark.parametrize(
    ("args", "message"),
    [(["--fix-named-only"], "needs --fix or --diff"), ([*HOOK, "gone.yaml"], "gone.yaml does not exist")],
)
def test_wrong_use_is_refused(project, args, message):
    result = project.run(*args)
    assert result.code == 2
    assert message in result.err
