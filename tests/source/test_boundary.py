"""A repository's files cannot make dralint write outside it, or show text from outside it."""

import json
import os

import pytest

from dralint.editor.session import Session
from dralint.engine.options import Options
from dralint.report.formats import OutputFormat
from tests.fixes.legacy import legacy
from tests.support import objects as o

SECRET = "hunter2"
SECRET_MISTAKE = o.dump(o.template(), o.pod(SECRET, containers=[o.container(uses=[SECRET])]))
NOT_SHOWN = "text from outside the repository is not shown"


@pytest.fixture
def outside(repo, tmp_path_factory):
    """Writes a file beyond the repository, and returns its path."""
    repo.commit()
    folder = tmp_path_factory.mktemp("outside")

    def write(name, content):
        repo.write({folder / name: content})
        return folder / name

    return write


def all_output(repo, *args):
    runs = [("check", "-v", f"--format={each}") for each in OutputFormat]
    runs.append(("check", "--diff", "--unsafe-fixes"))
    results = [repo.run(*run, *args) for run in runs] + [repo.run("migrate")]
    return "".join(result.out + result.err for result in results)


@pytest.mark.parametrize("args", [(), ("a.yaml",)])
def test_a_linked_manifest_is_listed_as_skipped_and_neither_quoted_nor_fixed(repo, outside, args):
    target = outside("a.yaml", SECRET_MISTAKE)
    os.symlink(target, "a.yaml")
    assert SECRET not in all_output(repo, *args)
    (skipped,) = repo.report("--fix", *args)["skipped"]
    assert (skipped["path"], "leads out of the project" in skipped["reason"]) == ("a.yaml", True)
    assert target.read_text() == SECRET_MISTAKE


def test_a_link_out_of_a_folder_that_is_no_repository_is_not_followed_either(repo):
    repo.write({"a.yaml": SECRET_MISTAKE, "project/b.yaml": o.thing("v1", "Namespace", "ml")})
    os.symlink("../a.yaml", "project/a.yaml")
    assert SECRET not in repo.run("project", "--fix").out
    assert repo.read("a.yaml") == SECRET_MISTAKE


def test_a_link_into_gits_own_folder_counts_as_outside(repo, outside):
    repo.write({".git/a.yaml": SECRET_MISTAKE})
    os.symlink(".git/a.yaml", "a.yaml")
    assert SECRET not in all_output(repo)


def test_a_template_behind_a_link_is_not_called_missing(repo, outside):
    os.symlink(outside("template.yaml", o.template()), "template.yaml")
    repo.write({"a.yaml": o.pod(), "b.yaml": o.pod("other", template="missing")})
    assert [finding["path"] for finding in repo.findings()] == ["b.yaml"]


def test_migrate_lists_a_linked_workload_and_leaves_it(repo, outside):
    target = outside("a.yaml", legacy(name=SECRET))
    os.symlink(target, "a.yaml")
    result = repo.run("migrate", "--write")
    assert (result.code, result.out) == (1, "")
    assert "a.yaml: it is a link that leads out of the project" in result.err
    assert target.read_text() == o.dump(legacy(name=SECRET))


@pytest.mark.parametrize("path", ["link.yaml", "folder/a.yaml"])
@pytest.mark.parametrize("is_patch", [False, True])
def test_a_kustomization_does_not_reach_outside_through_a_link(repo, outside, path, is_patch):
    target = outside("a.yaml", o.pod(containers=[o.container(uses=[SECRET])]))
    os.symlink(target, "link.yaml")
    os.symlink(target.parent, "folder")
    fields = {"patches": [{"path": path}]} if is_patch else {"bases": [path]}
    repo.write({"app.yaml": [o.template(), o.pod()], "kustomization.yaml": o.kustomization("app.yaml", **fields)})
    assert SECRET not in all_output(repo)
    report = repo.report("--fix")
    assert report["findings"] == []
    assert "kustomization.yaml" in [skipped["path"] for skipped in report["skipped"]]


@pytest.mark.parametrize(
    "args",
    [
        ("--output", "link.json"),
        ("--output", "folder/new.json"),
        ("--output", "chain.json"),
        ("--write-baseline", "link.json"),
        ("--write-baseline", "folder/new.json"),
        ("--fix", "folder"),
        ("--fix", "folder/a.yaml"),
        ("migrate", "--write", "folder"),
    ],
    ids=" ".join,
)
def test_nothing_is_written_through_a_link_that_leaves(repo, outside, args):
    text = o.dump(legacy(), *o.BROKEN)
    target = outside("a.yaml", text)
    os.symlink(target, "link.json")
    os.symlink("link.json", "chain.json")
    os.symlink(target.parent, "folder")
    result = repo.run(*args)
    assert (result.code, "leads out of its repository" in result.err) == (2, True)
    assert (os.listdir(target.parent), target.read_text()) == (["a.yaml"], text)


def test_the_user_may_name_a_path_outside_and_a_link_there(repo, outside):
    target = outside("report.json", "")
    os.symlink(target, target.with_name("link.json"))
    repo.write({"a.yaml": o.BROKEN}).run("--output", target.with_name("link.json"))
    assert len(json.loads(target.read_text())["findings"]) == 1
    manifest = outside("a.yaml", o.BROKEN)
    assert repo.run("--fix", manifest).code == 0
    assert "gpus" not in manifest.read_text()


BAD_FILES = [f"{SECRET}: 1\nkind: Pods\n", f"a: *{SECRET}\n", f"{SECRET}\n"]


@pytest.mark.parametrize("text", BAD_FILES)
@pytest.mark.parametrize("key", ["driver-files", "policy-files"])
def test_a_mistake_in_a_configured_file_has_a_position_and_no_text(repo, outside, key, text):
    repo.write({".dralint.yaml": {key: [os.path.relpath(outside("x.yaml", text))]}})
    result = repo.run()
    assert result.code == 2
    assert "x.yaml:1:" in result.err
    assert NOT_SHOWN in result.err
    assert SECRET not in result.err


BAD_INVENTORY = o.dump(o.node("a", memory=SECRET))


@pytest.mark.parametrize(
    ("link", "text", "args"),
    [
        (".dralint.yaml", BAD_FILES[0], ()),
        (".dralint.yaml", BAD_FILES[0], ("why",)),
        (".dralint.yaml", BAD_FILES[0], ("explain",)),
        ("other.txt", BAD_FILES[0], ("--config=other.txt",)),
        ("known.txt", f"version: 1\nfindings: []\n{SECRET}: 1\n", ("--baseline=known.txt",)),
        ("cluster.txt", BAD_INVENTORY, ("--inventory=cluster.txt",)),
        ("cluster.txt", BAD_FILES[1], ("--inventory=cluster.txt",)),
    ],
)
def test_a_mistake_behind_a_link_is_quoted_only_if_the_user_names_the_real_path(repo, outside, link, text, args):
    target = outside("file.txt", text)
    os.symlink(target, link)
    result = repo.run(*args)
    assert (result.code, link in result.err, SECRET in result.err) == (2, True, False)
    if args and link in args[0]:
        assert SECRET in repo.run(args[0].replace(link, str(target))).err


def test_a_configured_inventory_works_and_its_mistakes_are_not_quoted(repo, outside):
    cluster = outside("cluster.yaml", [o.node("a"), o.device_class(), o.resource_slice("a", 1)])
    repo.write({".dralint.yaml": {"inventory": str(cluster)}})
    assert repo.rules_for(o.template(), o.workload(replicas=2)) == ["not-enough-devices"]
    outside("cluster.yaml", BAD_INVENTORY)
    assert SECRET not in all_output(repo)


def test_a_linked_baseline_works_and_its_entries_are_not_quoted(repo, outside):
    repo.write({"a.yaml": SECRET_MISTAKE}).run("--write-baseline=known.json")
    os.symlink(outside("known.json", repo.read("known.json")), "link.txt")
    os.unlink("known.json")
    assert repo.run("--baseline=link.txt").code == 0
    output = all_output(repo.write({"a.yaml": [o.template(), o.pod()]}), "--baseline=link.txt")
    assert "gone from the baseline: undeclared-claim" in output
    assert SECRET not in output


def test_a_policy_outside_works_without_its_lines(repo, outside):
    policies = f"policies:\n- name: shared  # {SECRET}\n  claims: shared\n- name: broken\n  expression: {SECRET}\n"
    repo.write({".dralint.yaml": {"policy-files": [str(outside("p.yaml", policies))]}})
    assert sorted(repo.rules_for(o.template(), o.pod())) == ["policy-error", "shared"]
    output = all_output(repo) + repo.run("explain", "shared").out
    assert "p.yaml:2:9: the policy" in output
    assert SECRET not in output


def test_the_language_server_shows_no_text_from_outside(repo, outside):
    os.symlink(outside("config.yaml", BAD_FILES[0]), ".dralint.yaml")
    session = Session(Options())
    session.edit(os.path.abspath("a.yaml"), o.BROKEN_TEXT)
    session.lint()
    (failure,) = session.failures.values()
    assert failure.message == f".dralint.yaml:1:1: there is a mistake here; {NOT_SHOWN}"


def test_an_open_configuration_from_outside_shows_where_its_mistake_is(repo, outside):
    text = "external: {}\nexternal: {}\n"
    os.symlink(outside("config.yaml", text), ".dralint.yaml")
    path = os.path.abspath(".dralint.yaml")
    session = Session(Options())
    session.edit(path, text)
    session.lint()
    (mistake,) = session.settings[path].mistakes
    assert (mistake.span.line, mistake.message) == (2, f"there is a mistake here; {NOT_SHOWN}")
    assert session.failures == {}


@pytest.mark.helm
@pytest.mark.parametrize("printed", [".Values.use", ".Values.use | b64enc | b64dec", "fail .Values.use"])
def test_configured_values_outside_work_without_their_text(repo, outside, printed):
    values = outside("values.yaml", {"use": SECRET})
    repo.write(
        {
            ".dralint.yaml": {"helm": [{"chart": "chart", "values": [str(values)]}]},
            "chart/Chart.yaml": {"apiVersion": "v2", "name": "chart", "version": "1.0.0"},
            "chart/templates/pod.yaml": o.BROKEN_TEXT.replace("gpus", f"{{{{ {printed} }}}}"),
        }
    )
    output = all_output(repo)
    assert NOT_SHOWN in output
    assert SECRET not in output
    if repo.run("--fix", "--write-baseline=known.txt").code != 2:
        assert SECRET not in repo.read("known.txt")
        assert repo.report("--baseline=known.txt")["summary"]["baselined"] == 1
    assert SECRET in values.read_text()


@pytest.mark.helm
def test_migrate_does_not_name_a_workload_whose_values_are_outside(repo, outside):
    values = outside("values.yaml", {"name": SECRET})
    repo.write(
        {
            ".dralint.yaml": {"helm": [{"chart": "chart", "values": [str(values)]}]},
            "chart/Chart.yaml": {"apiVersion": "v2", "name": "chart", "version": "1.0.0"},
            "chart/templates/app.yaml": o.dump(legacy(name="NAME")).replace("NAME", "{{ .Values.name }}"),
        }
    )
    result = repo.run("migrate")
    assert "its chart or its values are outside the repository" in result.err
    assert SECRET not in result.out + result.err
