"""What dralint says about a file that is not valid YAML."""

import json

import pytest

from dralint.source.parsing.parser import parse
from dralint.source.text import Source
from tests.support import objects as o


def test_a_broken_file_is_one_finding_and_the_run_goes_on(repo):
    broken = o.dump(o.template("other")).replace("  spec:", "\tspec:")
    repo.write(
        {"a.yaml": broken, "b.yaml": o.BROKEN, "c.yaml": o.pod("user", template="other"), "unrelated.yaml": "a: [\n"}
    )
    first, second = repo.findings()
    assert (first["rule"], first["line"], second["rule"]) == ("invalid-yaml", 6, "undeclared-claim")
    assert "tab" in first["message"]


@pytest.mark.parametrize(
    "line", ["  name: {{ .Values.name }}", "{{- if .Values.on }}", '  name: "{{ include "x" . }}"']
)
def test_a_go_template_is_no_syntax_error_and_is_listed(repo, line):
    text = o.dump(o.template(), o.pod())
    report = repo.write({"a.yaml": text.replace("  name: app\n", f"{line}\n", 1)}).report()
    assert (report["findings"], [skip["path"] for skip in report["skipped"]]) == ([], ["a.yaml"])


def test_braces_in_a_string_do_not_excuse_a_broken_file(repo):
    braces = 'note: "{{ .Release.Name }}"\nscript: |\n  {{ x }}\n'
    badly_indented = o.dump(o.pod()).replace("  containers", " containers")
    assert repo.write({"a.yaml": braces + badly_indented}).rules() == ["invalid-yaml"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"```yaml\n{o.BROKEN_TEXT}```\n", "code fence"),
        (o.BROKEN_TEXT.replace(": ", ":\xa0", 1), "no-break space"),
        (f"// note\n{json.dumps(o.pod(), indent=1)}", "does not start a comment"),
    ],
)
def test_what_was_pasted_from_elsewhere_is_named(repo, text, cause):
    assert cause in repo.write({"a.yaml": text}).one()["message"]


@pytest.mark.parametrize(
    ("text", "character"), [('a: "open\nb: 1\n', '"'), ("a: [1,\n  2\n", "["), ("a: 1\nb: \x01\nc: 2", "\x01")]
)
def test_the_error_points_at_its_cause(text, character):
    assert parse(Source("a.yaml", text)).error_span.text == character
