"""Fuzz the loader, the patch code or the fixer with atheris, which has to be installed first.

python scripts/fuzz.py loader|patches|fixer -max_total_time=60

Further arguments go to libFuzzer.
"""

import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import atheris

with atheris.instrument_imports(include=["dralint"]):
    from dralint import checks
    from dralint.engine.linter import Linter
    from dralint.engine.options import Options
    from dralint.engine.projects.project import Project
    from dralint.engine.run import LintJob
    from dralint.engine.scope import Scope
    from dralint.fixes import fixer
    from dralint.fixes.migration import run as migration
    from dralint.source.parsing.full_parser import parse_in_full
    from dralint.source.parsing.parser import parse, parse_inline
    from dralint.source.string_positions import span_inside
    from dralint.source.text import Source

    # The checks are imported on first use, and that has to happen here for them to be instrumented.
    checks.manifest_checks()

RULE_PAGES = Path(__file__).resolve().parent.parent / "rules"
KUSTOMIZATIONS = [
    """\
resources: [app.yaml]
namespace: a
namePrefix: p-
replicas: [{name: app, count: 2}]
labels: [{pairs: {a: b}}]
""",
    """\
resources: [app.yaml]
patches:
- target: {kind: Pod, name: a.*, labelSelector: '!a'}
  patch: |
    - {op: add, path: /spec/resourceClaims/-, value: {name: x}}
    - {op: move, from: /spec/containers/0, path: /a}
""",
    """\
resources: [app.yaml]
patches:
- patch: |
    kind: Pod
    metadata: {name: app}
    spec:
      containers: [{name: app, resources: {claims: null}}, {name: b, $patch: delete}]
""",
    """\
resources: [app.yaml]
replacements:
- source: {kind: Pod, fieldPath: metadata.name}
  targets:
  - {select: {kind: Pod}, fieldPaths: ['spec.resourceClaims.[name=gpu].name'], options: {create: true}}
""",
]


class Target(NamedTuple):
    """A function that must never raise, and the inputs from which the fuzzer starts."""

    function: Callable[[bytes], None]
    seeds: list[str]


def examples_in_rule_pages() -> list[str]:
    examples = []
    for page in sorted(RULE_PAGES.glob("*.md")):
        examples += re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
    return examples


EXAMPLES = examples_in_rule_pages()
POD_EXAMPLE = next(example for example in EXAMPLES if "kind: Pod" in example)


def fuzz_loader(data: bytes) -> None:
    """Both ways of parsing agree, and every position is inside the file."""
    source = Source.decode("a.yaml", data)
    document = parse(source)
    document.error_span.where()
    for root, root_in_full in zip(document.roots, parse_in_full(source).roots, strict=True):
        assert root.plain() == root_in_full.plain()
        assert root.span == root_in_full.span
        for _, node in root.walk():
            assert 0 <= node.start <= len(source.text)
            assert node.end <= len(source.text)
            span_inside(node, 0, 3).where()
            parse_inline(node)


def fuzz_patches(data: bytes) -> None:
    """No kustomization crashes the linter."""
    linter, scope = job_in_memory({"app.yaml": POD_EXAMPLE.encode(), "kustomization.yaml": data})
    linter.run(scope)


def fuzz_fixer(data: bytes) -> None:
    """Whatever `--fix` and `migrate` write can be parsed."""
    linter, scope = job_in_memory({"app.yaml": data})
    _, changes = fixer.fix(linter, scope, unsafe=True)
    changes.update(migration.migrate(linter, scope, share=False).changes)
    for path, (_, new_content) in changes.items():
        assert not parse(Source.decode(path, new_content)).error


def job_in_memory(files: dict[str, bytes]) -> LintJob:
    """A project in the empty working folder, with files that are never written to disk."""
    folder = os.getcwd()
    project = Project(None, [folder], Options())
    for name, data in files.items():
        project.files.replace(os.path.join(folder, name), data)
    return LintJob(Linter(project), Scope([folder]))


TARGETS = {
    "loader": Target(fuzz_loader, EXAMPLES),
    "patches": Target(fuzz_patches, KUSTOMIZATIONS),
    "fixer": Target(fuzz_fixer, EXAMPLES),
}


def main() -> None:
    program, *arguments = sys.argv
    if not arguments or arguments[0] not in TARGETS:
        sys.exit(__doc__)
    target_name, *libfuzzer_arguments = arguments
    target = TARGETS[target_name]

    corpus = Path(tempfile.mkdtemp(prefix="dralint-corpus-"))
    for number, seed in enumerate(target.seeds):
        (corpus / str(number)).write_text(seed)
    # Without this, a crash in a check becomes a finding, and the fuzzer does not see it.
    os.environ["DRALINT_DEBUG"] = "1"
    os.chdir(os.path.realpath(tempfile.mkdtemp(prefix="dralint-fuzz-")))
    atheris.Setup([program, *libfuzzer_arguments, str(corpus)], target.function)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
