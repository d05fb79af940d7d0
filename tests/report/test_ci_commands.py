"""Text from a user's files is never a command in a CI log."""

import json
import re

import pytest

from dralint.report import ci_commands
from dralint.report.formats import OutputFormat
from tests.fixes.legacy import legacy
from tests.support import objects as o
from tests.support.platforms import IS_WINDOWS

COMMANDS = "##[error]a ##vso[task.complete]"
AS_A_COMMAND = re.compile(r"##\w*\[|^\s*::(?!error file=)", re.MULTILINE)


@pytest.mark.parametrize(
    "args", [*(f"--format={each}" for each in OutputFormat), "--diff", "migrate", "--config=##[a]"]
)
def test_no_output_holds_a_command(repo, args):
    text = o.BROKEN_TEXT.replace("gpus", f'"{COMMANDS}"') + "      ::error::b: 1\n"
    files = {"::error::##[error].yaml": text, "::warning::.yaml": o.dump(legacy()) + f"# {COMMANDS}\n"}
    if IS_WINDOWS:  # It refuses a colon in a name.
        files = {name.replace(":", ""): content for name, content in files.items()}
    repo.write(files)
    result = repo.run(args)
    assert "##" in result.out + result.err
    assert not AS_A_COMMAND.search(result.out + result.err)


def test_json_keeps_the_text(repo):
    result = repo.write({"a.yaml": o.BROKEN_TEXT.replace("gpus", f'"{COMMANDS}"')}).run("--format=json")
    assert any(COMMANDS in finding["message"] for finding in json.loads(result.out)["findings"])


def test_the_json_of_plan_keeps_the_text(repo):
    inventory = [o.device_class(), o.node("a"), o.resource_slice("a", [o.device(COMMANDS)])]
    plan = repo.plan(inventory, o.template(), o.pod())
    assert [device["name"] for device in plan["devices"]] == [COMMANDS]


@pytest.mark.parametrize("text", ["  ::1 localhost\n", "a ::error::b\n", "## [title]\n"])
def test_what_is_no_command_stays(text):
    assert ci_commands.escape(text) == text
