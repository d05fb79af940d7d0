"""Completion, hover and diagnostics in .dralint.yaml and the files that it includes."""

import pytest

from dralint.editor import hover
from dralint.editor.session import Session
from dralint.editor.settings.cursor import find_cursor
from dralint.editor.settings.schema import choices_at
from dralint.engine.options import Options
from tests.editor.process import MARKDOWN, POD
from tests.support import objects as o

CONFIG = ".dralint.yaml"
CURSOR = "^"
POLICY = "policies:\n  - name: ours\n    claims: shared\n"


def opened(repo, text, name=CONFIG):
    """The source, the cursor's offset and the result of the check."""
    path = str(repo.path / name)
    session = Session(Options())
    session.edit(path, text.replace(CURSOR, ""))
    session.lint()
    return session.source(path), text.find(CURSOR), session.settings[path]


def offered(repo, text, name=CONFIG):
    source, offset, settings = opened(repo, text, name)
    cursor = find_cursor(source, offset)
    return [choice.text for choice in choices_at(cursor, settings)] if cursor else []


def mistakes(repo, text, name=CONFIG):
    *_, settings = opened(repo, text, name)
    return [(mistake.span.line, mistake.span.text) for mistake in settings.mistakes]


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("^", "exclude: "),
        ("version: 1\nexc^\nrules: {}\n", "exclude: "),
        ("version: 1\r\n^\r\nrules: {}\r\n", "exclude: "),
        ("exc^lu: []\n", "exclude"),
        ("rules:\n  ^", "unused-claim: "),
        ("rules:\n  claim-not-found: error\n  unu^\n", "unused-claim: "),
        ("rules: {claim-not-found: error, ^}", "unused-claim: "),
        ("rules: {^", "unused-claim: "),
        (POLICY + "rules:\n  ou^", "ours: "),
        ("rules:\n  unused-claim: ^\n", '"off"'),
        ("rules:\n  unused-claim:^\n", "warning"),
        ('rules:\n  unused-claim: "o^"\n', "off"),
        ('rules:\n  unused-claim: "o^\n', "off"),
        ("fail-on-skip: ^", "true"),
        ("kubernetes-version: ^", '"1.34"'),
        ("clusters:\n- name: a\n  feature-gates:\n    ^", "DRAAdminAccess: "),
        ("clusters:\n  - hardware:\n      - ^", "devices: "),
        (POLICY + "    ^", "max-devices: "),
        (POLICY + "    forbid: [admin-access, ^", "legacy-limits"),
        (POLICY + "    forbid:\n      - adm^\n  - broken: [", "admin-access"),
        (POLICY + "    expression: |\n      [1, 2\n    each: ^", "request"),
    ],
)
def test_completion(repo, text, choice):
    assert choice in offered(repo, text)


@pytest.mark.parametrize("text", ["# rul^", "baseline: ^", "rules: ^", "unknown:\n  ^", "exclude: [^]", "a: ]\nrul^"])
def test_nothing_is_offered_where_nothing_fits(repo, text):
    assert offered(repo, text) == []


def test_a_key_is_not_offered_twice(repo):
    assert offered(repo, "external:\n  claims: []\n  ^\n  classes: []\n") == ["templates: "]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exc^lude: [a]", "Uses .gitignore syntax."),
        ("exclude: [ven^dor]", "Uses .gitignore syntax."),
        ("hardware:\n  - dev^ices: 1", "How many devices each node has."),
        ("rules:\n  unused-claim: no^te", "One of: error, warning, note, off."),
        ("rules:\n  unused-^claim: note", "Severity: "),
    ],
)
def test_hover(repo, text, words):
    assert words in hover.about_setting(*opened(repo, text)).plain


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("version: 1\npolices: []\nfail-on-skip: maybe\n", [(2, "polices"), (3, "maybe")]),
        ("rules:\n  unused-clam: note\n", [(2, "unused-clam")]),
        ("version: 1\ninventory: gone.yaml\n", [(2, "gone.yaml")]),
        ("version: 1\nversion: 1\n", [(2, "version")]),
        ("version: 1\nexclude: ]\n", [(2, "]")]),
        ("\nkubernetes-version: '1.2'\n", [(2, "kubernetes-version")]),
        ("hardware:\n  - {devices: 1, class: gpu.nvidia.com, attributes: {driverVersion: new}}\n", [(2, "new")]),
        ("policies:\n  - name: ours\n    expression: nothing\n", [(3, "nothing")]),
    ],
)
def test_mistakes(repo, text, expected):
    assert sorted(mistakes(repo, text)) == expected


def test_included_files_have_their_own_part_of_the_schema(repo):
    repo.write(
        {CONFIG: {"policy-files": ["p.yaml"], "driver-files": ["d.yaml"]}, "p.yaml": POLICY, "d.yaml": "driver: a"}
    )
    assert mistakes(repo, POLICY + "    severity: fatal\n", "p.yaml") == [(4, "fatal")]
    assert mistakes(repo, "driver: a\nclases: []\n", "d.yaml") == [(2, "clases")]
    assert "classes: " in offered(repo, "driver: a\n^", "d.yaml")


def test_half_typed_settings_never_crash_it(repo):
    text = (
        POLICY
        + "    match: {namespaces: ['a']}\nhardware:\n- devices: 1\n  class: gpu.nvidia.com\nrules:\n  ours: note\n"
    )
    for length in range(len(text)):
        offered(repo, text[:length] + CURSOR)
        hover.about_setting(*opened(repo, text[:length] + CURSOR + text[length:]))
    assert mistakes(repo, text) == []


def test_the_buffer_is_judged_at_once_and_applies_when_it_is_saved(server, repo):
    repo.write({CONFIG: "polices: []\n", "a.yaml": POD, "gpu.yaml": o.template()})
    server.initialize(MARKDOWN)
    server.type("a.yaml")
    server.type(CONFIG, "\n\npolices: []\n")
    (diagnostic,) = server.diagnostics(CONFIG)
    assert (server.text_of(CONFIG, diagnostic), diagnostic["range"]["start"]["line"]) == ("polices", 2)
    assert "policies" in diagnostic["message"]

    server.type(CONFIG, POLICY + "    description: '[click](command:x) ![](http://x.example)'\nrules:\n  ours: w")
    assert r"\[click\]" in server.ask_at("hover", CONFIG, "ours")["contents"]["value"]
    items = {item["label"]: item for item in server.ask_at("completion", CONFIG, "  ou")}
    assert items["ours"]["documentation"]["kind"] == "plaintext"
    items = {item["label"]: item for item in server.ask_at("completion", CONFIG, ": w")}
    server.type(CONFIG, server.edited(CONFIG, items["warning"]["textEdit"]))
    assert server.diagnostics(CONFIG) == []
    assert "dralint cannot run: .dralint.yaml:1:1" in server.diagnostics("a.yaml")[0]["message"]
    server.save(CONFIG)
    assert server.codes("a.yaml") == ["ours"]
