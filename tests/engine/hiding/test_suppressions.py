"""Comments and annotations that hide a finding."""

import pytest

from tests.support import objects as o

LINE = "          - name: gpus\n"


@pytest.mark.parametrize(
    "text",
    [
        o.BROKEN_TEXT.replace(LINE, LINE[:-1] + "  # dralint: ignore[unused-claim, undeclared-claim]\n"),
        o.BROKEN_TEXT.replace(LINE, "          # dralint: ignore[undeclared-claim] why\n          # more\n" + LINE),
        o.BROKEN_TEXT.replace("  name: app\n", "  name: app\n  annotations: {dralint/ignore: undeclared-claim}\n", 1),
    ],
)
def test_a_suppression_hides_its_finding_and_is_counted(repo, text):
    report = repo.write({"a.yaml": text}).report("--ignore=unused-suppression")
    assert (report["findings"], report["summary"]["suppressed"]) == ([], 1)


def test_a_suppression_reaches_no_other_line_and_is_no_part_of_a_string(repo):
    above = o.BROKEN_TEXT.replace("        claims:\n", "        claims:  # dralint: ignore[undeclared-claim]\n")
    assert repo.write({"a.yaml": above}).rules(notes=True) == ["unused-suppression", "undeclared-claim"]
    quoted = o.BROKEN_TEXT.replace(
        LINE, '          - {name: gpus, request: "${X} # dralint: ignore[undeclared-claim]"}\n'
    )
    assert repo.write({"a.yaml": quoted}).rules(notes=True) == ["undeclared-claim"]


def test_a_comment_on_the_key_covers_a_block_of_text(repo):
    text = o.dump(o.claim(requests=[o.request(selector="X")]), o.pod(claim="team-gpu"))
    text = text.replace(" X", " |  # dralint: ignore[invalid-selector]\n" + " " * 18 + "true &&\n" + " " * 18 + "nope")
    assert repo.write({"a.yaml": text}).findings(notes=True) == []


def test_a_suppression_of_a_rule_that_did_not_run_is_not_stale(repo):
    repo.write({"a.yaml": "# dralint: ignore[not-enough-devices, typo]\n" + o.dump(o.template(), o.pod())})
    assert repo.text_at(repo.one(notes=True)) == "typo"


def with_comment(comment):
    return o.BROKEN_TEXT.replace(LINE, f"{LINE.rstrip()}  {comment}\n")


@pytest.mark.parametrize(
    ("comment", "has_reason"),
    [
        ("# dralint: ignore[undeclared-claim] a webhook adds it", True),
        ("# dralint: ignore[undeclared-claim] #123", True),
        ("# dralint: ignore[undeclared-claim]", False),
        ("# dralint: ignore[undeclared-claim]: - ", False),
        ("# dralint: ignore[undeclared-claim]  # yamllint disable-line", False),
    ],
)
def test_a_comment_can_be_required_to_give_a_reason(repo, comment, has_reason):
    repo.write({".dralint.yaml": {"suppressions": {"require-reason": True}}, "a.yaml": with_comment(comment)})
    refusal = 'its suppression needs a reason, after the brackets; rename it to "gpu"'
    assert [finding["help"] for finding in repo.findings(notes=True)] == ([] if has_reason else [refusal])


@pytest.mark.parametrize(("reason", "is_hidden"), [("a webhook adds it", True), (" ", False)])
def test_an_annotation_can_be_required_to_give_a_reason(repo, reason, is_hidden):
    pod = o.broken_pod(annotations={"dralint/ignore": "undeclared-claim", "dralint/ignore-reason": reason})
    repo.write({".dralint.yaml": {"suppressions": {"require-reason": True}}, "a.yaml": [o.template(), pod]})
    assert ["dralint/ignore-reason" in finding["help"] for finding in repo.findings(notes=True)] == [True] * (
        not is_hidden
    )


@pytest.mark.parametrize(
    ("comment", "text", "message", "help"),
    [
        ("# dralint: ignore", "# dralint: ignore", "names no rule", "ignore[rule]"),
        ("# dralint: ignore[] why", "# dralint: ignore[]", "names no rule", "ignore[rule]"),
        ("# dralint: ignore[undeclared-clam]", "undeclared-clam", 'no rule "undeclared-clam"', '"undeclared-claim"'),
        ("# dralint: ignore[unused-claim]", "unused-claim", "suppresses nothing", "remove it"),
    ],
)
def test_a_suppression_that_does_nothing_is_a_note(repo, comment, text, message, help):
    mistake, note = repo.write({"a.yaml": with_comment(comment)}).findings(notes=True)
    assert (mistake["rule"], note["rule"], repo.text_at(note)) == ("undeclared-claim", "unused-suppression", text)
    assert message in note["message"]
    assert help in note["help"]


def test_only_the_stale_name_in_an_annotation_is_a_note(repo):
    pod = o.broken_pod(annotations={"dralint/ignore": "undeclared-claim, double-request"})
    assert repo.text_at(repo.write({"a.yaml": [o.template(), pod]}).one(notes=True)) == "double-request"


def test_a_comment_reaches_over_blank_lines_and_to_the_last_line(repo):
    text = o.BROKEN_TEXT.replace(LINE, "# dralint: ignore[undeclared-claim]\n\n" + LINE.rstrip())
    assert repo.write({"a.yaml": text}).rules(notes=True) == []


STALE = "# dralint: ignore[double-request]\n"
CORRECT = o.dump(o.template(), o.pod())


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({"a.yaml": STALE + CORRECT, "b.yaml": CORRECT}, ["b.yaml"]),
        ({"a.yaml": STALE + CORRECT, ".dralint.yaml": {"exclude": ["a.yaml"]}}, []),
        ({"a.yaml": STALE + CORRECT, ".dralint.yaml": {"rules": {"double-request": "off"}}}, []),
        ({"a.yaml": STALE + o.dump(o.pod(template="${NAME}"))}, []),
        (
            {"a.yaml": STALE + CORRECT, "kustomization.yaml": o.kustomization("a.yaml", "https://example.com/a.yaml")},
            [],
        ),
        ({"a.yaml": STALE + CORRECT, "kustomization.yaml": o.kustomization("a.yaml", kind="Component")}, []),
    ],
    ids=["not named", "excluded", "rule is off", "placeholder", "remote base", "unused component"],
)
def test_a_suppression_is_stale_only_in_a_file_that_was_fully_checked(repo, files, arguments):
    repo.write({**files, "z.yaml": "# dralint: ignore[unused-claim]\nkind: ConfigMap\n"}).commit()
    assert repo.one(*arguments, *(["z.yaml"] if arguments else []), notes=True)["path"] == "z.yaml"


def test_a_comment_works_inside_an_inline_patch(repo):
    patch = "- op: add\n  path: /spec/nodeName\n  value: a  # dralint: ignore[node-name-pinning]\n"
    indented = "".join(f"      {line}\n" for line in patch.splitlines())
    kustomization = f"resources: [a.yaml]\npatches:\n  - target: {{kind: Pod}}\n    patch: |\n{indented}"
    report = repo.write({"a.yaml": CORRECT, "kustomization.yaml": kustomization}).report()
    assert (report["findings"], report["summary"]["suppressed"]) == ([], 1)


def test_each_comment_of_a_file_works_and_is_counted(repo):
    comment = "# dralint: ignore[undeclared-claim]\n"
    text = o.dump(o.template(), o.broken_pod("a"), o.broken_pod("b")).replace(LINE, comment + LINE)
    report = repo.write({"a.yaml": text}).report()
    assert (report["findings"], report["summary"]["suppressed"]) == ([], 2)


def test_a_comment_works_before_a_string_that_looks_like_one(repo):
    block = "data:\n  notes: |  # dralint: ignore[first]\n    # dralint: ignore[quoted]\n"
    repo.write({"a.yaml": "# dralint: ignore[top]\nkind: ConfigMap\n" + block})
    assert [repo.text_at(finding) for finding in repo.findings(notes=True)] == ["top", "first"]


def test_a_comment_works_on_standard_input(repo):
    assert repo.rules("-", stdin=with_comment("# dralint: ignore[undeclared-claim]")) == []


def test_only_what_would_have_been_reported_counts_as_suppressed(repo):
    text = o.BROKEN_TEXT.replace(LINE, LINE[:-1] + "  # dralint: ignore[undeclared-claim]\n")
    repo.write({"team/.dralint.yaml": "version: 1\n", "team/a.yaml": text}).commit()
    assert repo.report()["summary"]["suppressed"] == 1
