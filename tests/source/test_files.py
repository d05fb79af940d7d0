"""The provider of files: what it parses, and what it forgets when a file changes."""

import os

from dralint.source.files import Files
from dralint.source.parsing.parser import parse
from dralint.source.prefilter import FileFlags, Prefilter
from tests.support import objects as o


def test_a_file_that_cannot_matter_is_not_parsed(repo, monkeypatch):
    parsed = []

    def recording_parse(source):
        parsed.append(source.path)
        return parse(source)

    monkeypatch.setattr("dralint.source.files.parse", recording_parse)
    with_volume = o.pod(template=None, volumes=[{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}])
    repo.write({"a.yaml": o.BROKEN, "b.yaml": with_volume, "kustomization.yaml": o.kustomization("a.yaml", "b.yaml")})
    repo.findings()
    assert sorted(parsed) == [str(repo.path / "a.yaml"), str(repo.path / "kustomization.yaml")]


def test_one_file_agrees_with_the_whole_repository(repo, monkeypatch):
    repo.write(
        {"apps/a.yaml": o.pod(), "apps/b.yaml": o.pod("b", template="none"), "platform/t.yaml": o.template()}
    ).commit()
    assert repo.findings("apps/a.yaml") == []
    monkeypatch.chdir(repo.path / "apps")
    assert [finding["path"] for finding in repo.findings()] == ["b.yaml"]


def test_standard_input_can_stand_in_for_a_file(repo):
    repo.write({"a.yaml": o.pod(), "t.yaml": o.template()}).commit()
    finding = repo.one("-", "--stdin-filename", "a.yaml", stdin=o.dump(o.pod(template="one-gpus")))
    assert (finding["path"], finding["help"]) == ("a.yaml", 'did you mean "one-gpu"?')


def files_of(repo):
    return Files([str(repo.path)], Prefilter())


def test_a_file_without_flags_exists_and_a_missing_one_does_not(repo):
    files = files_of(repo.write({"a.yaml": "a: 1"}))
    present = str(repo.path / "a.yaml")
    missing = str(repo.path / "b.yaml")
    assert files.flags(present) is FileFlags.NONE
    assert files.flags(missing) is FileFlags.NONE
    assert files.exists(present)
    assert not files.exists(missing)


def test_a_buffer_replaces_a_file_until_it_is_reloaded(repo):
    files = files_of(repo.write({"a.yaml": o.pod()}))
    path = str(repo.path / "a.yaml")
    assert files.flagged() == {path: FileFlags.CLAIMS}

    files.replace(path, b"kind: Namespace")
    assert files.flagged() == {path: FileFlags.CONTEXT}

    files.reload(path)
    assert files.flagged() == {path: FileFlags.CLAIMS}


def test_a_file_can_be_hidden(repo):
    files = files_of(repo.write({"a.yaml": o.pod()}))
    path = str(repo.path / "a.yaml")
    assert path in files.flagged()
    files.replace(path, None)
    assert path not in files.paths()
    assert files.document(path) is None


def test_refresh_finds_changed_new_and_deleted_files(repo):
    files = files_of(repo.write({"changed.yaml": o.pod(), "deleted.yaml": o.pod()}))
    files.flagged()
    repo.write({"changed.yaml": "kind: Namespace", "new.yaml": o.pod()})
    (repo.path / "deleted.yaml").unlink()
    files.refresh()
    assert files.flagged() == {
        str(repo.path / "changed.yaml"): FileFlags.CONTEXT,
        str(repo.path / "new.yaml"): FileFlags.CLAIMS,
    }


def test_a_kustomization_is_read_once_until_it_changes(repo, monkeypatch):
    opened = []
    real_open = os.open
    files = files_of(repo.write({"kustomization.yaml": "resources: []\n"}))
    path = str(repo.path / "kustomization.yaml")
    monkeypatch.setattr(os, "open", lambda path, flags: opened.append(path) or real_open(path, flags))
    files.flagged()
    assert files.read(path) == b"resources: []\n"
    assert opened == [path]

    repo.write({"kustomization.yaml": "resources: [a.yaml]\n"})
    files.refresh()
    assert files.read(path) == b"resources: [a.yaml]\n"
    assert files.document(path).roots[0].plain() == {"resources": ["a.yaml"]}
    assert opened == [path, path]
