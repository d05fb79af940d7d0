"""What holds for every format, and how one is chosen."""

import json

import pytest

from dralint.report.formats import OutputFormat
from tests.support import objects as o


@pytest.mark.parametrize("output_format", OutputFormat)
def test_awkward_text_stays_text_and_the_exit_code_is_the_same(awkward, output_format):
    result = awkward.run("--format", output_format)
    assert result.code == 1
    assert "\x1b" not in result.out
    workflow_commands = [line for line in result.out.splitlines() if line.lstrip().startswith("::")]
    assert len(workflow_commands) == (1 if output_format is OutputFormat.GITHUB else 0)


@pytest.mark.parametrize(
    ("file", "output_format"), [("a.json", "json"), ("a.sarif", "sarif"), ("a.xml", "junit"), ("a.log", "text")]
)
def test_the_name_of_the_output_file_chooses_the_format(repo, file, output_format):
    repo.write({"app.yaml": o.BROKEN})
    expected = repo.run("--format", output_format).out
    repo.run("--output", file)
    assert repo.read(file) == expected


def test_output_writes_the_format_while_text_goes_to_the_terminal(repo):
    result = repo.write({"a.yaml": o.BROKEN}).run("--format=gitlab", "--output=quality.json")
    assert (result.code, result.out, len(json.loads(repo.read("quality.json")))) == (1, repo.run("a.yaml").out, 1)


@pytest.mark.parametrize("option", ["--output", "--write-baseline"])
def test_the_folder_of_a_file_to_write_is_made(repo, option):
    repo.write({"a.yaml": o.BROKEN}).run(option, "new/folder/a.json")
    assert [finding["rule"] for finding in json.loads(repo.read("new/folder/a.json"))["findings"]] == [
        "undeclared-claim"
    ]


@pytest.mark.parametrize("path", ["a.yaml/out.sarif", "a.yaml/new/out.sarif"])
def test_a_file_in_place_of_the_folder_is_an_error(repo, path):
    result = repo.write({"a.yaml": o.BROKEN}).run("--output", path)
    assert result.code == 2
    assert f"cannot write {path}" in result.err
