"""`primaryLocationLineHash` has the value that GitHub's `upload-sarif` action gives a line."""

import pytest

from dralint.report.line_hashes import LineHashes
from dralint.source.text import Source
from tests.support import objects as o

REPEATED = b"- name: gpu\n" * 30


def hash_of(data, line):
    return LineHashes().of(Source.decode("a.yaml", data), line)


# The values are those that src/fingerprints.ts of github/codeql-action, at f3f1edbed, gave for these files.
@pytest.mark.parametrize(
    ("data", "line", "expected"),
    [
        (b"a: 1\nb: 2\n", 1, "132b7ee912c57691:1"),
        (b"a: 1\r\n\tb:  2\r", 1, "132b7ee912c57691:1"),
        (b"a: 1\nb: 2", 2, "a2e0b3ce8782bc7d:1"),
        (b"a: 1\n", 2, "c129715d7a2bc9a3:1"),
        (b"a: 1\r \nb: 2\n", 1, "58cbbeb3a424f2b7:1"),
        (REPEATED, 1, "b45eb294cd1165c4:1"),
        (REPEATED, 3, "b45eb294cd1165c4:3"),
        ("\ufeffa: 1\n".encode(), 1, "b0d247ce31758248:1"),
        ("a: \U0001f600\nb: é\n".encode(), 1, "3991895a1d62c510:1"),
        ("a: \U0001f600\nb: é\n".encode(), 2, "c5924d1e22c4adce:1"),
        (b"a: \xff\xe2\x82\n", 1, "f1909b35d846c34e:1"),
        (b"\xff\xfe" + "a: 1\nb: 2\n".encode("utf-16-le"), 2, "4deaa390811ccdc3:1"),
    ],
)
def test_the_hash_is_githubs(data, line, expected):
    assert hash_of(data, line) == expected


@pytest.mark.helm
def test_a_line_outside_the_repository_is_not_hashed(repo, tmp_path_factory):
    values = tmp_path_factory.mktemp("outside") / "values.yaml"
    configuration = {"helm": [{"chart": "chart", "values": [str(values)]}]}
    repo.write({"chart/Chart.yaml": {"apiVersion": "v2", "name": "chart", "version": "1.0.0"}, values: "use: gpus\n"})
    repo.write({"chart/templates/a.yaml": o.BROKEN_TEXT.replace("gpus", "{{ .Values.use }}")})
    (run,) = repo.write({".dralint.yaml": configuration}).commit().run("--format=sarif").json["runs"]
    (result,) = run["results"]
    fingerprints = result["partialFingerprints"]
    assert fingerprints["primaryLocationLineHash"] == fingerprints["dralint/v1"] + ":1"


def test_each_finding_has_the_hash_of_its_own_file_and_line(repo):
    files = {"a.yaml": o.BROKEN_TEXT, "b.yaml": o.dump(o.broken_pod("other")) + "# The end\n"}
    (run,) = repo.write(files).run("--format=sarif").json["runs"]
    hashes = [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]
    assert hashes == [hash_of(files[each["path"]].encode(), each["line"]) for each in repo.findings()]
    assert len(set(hashes)) == 2
