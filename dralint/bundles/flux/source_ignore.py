"""Tells which files of a repository never reach Flux, because of a .sourceignore file or a source's `ignore`."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dralint.bundles.helm.locations import top_above
from dralint.bundles.kustomize.layout import Layout
from dralint.bundles.paths import folders_above
from dralint.source.files import Files
from dralint.source.gitignore import gitignore_matcher
from dralint.source.listing import is_within
from dralint.source.manifest import Manifest, objects_in
from dralint.source.prefilter import FileFlags

IGNORE_FILE = ".sourceignore"
_IGNORED_BY_DEFAULT = frozenset(
    [
        ".circleci",
        ".drone.yml",
        ".flux.yaml",
        ".github",
        ".gitlab-ci.yml",
        ".goreleaser.yml",
        ".sops.yaml",
        ".travis.yml",
        "appveyor.yml",
        "cloudbuild.yaml",
        "codeship-services.yml",
        "codeship-steps.yml",
    ]
)


class _Rule(NamedTuple):
    """One line of such a file."""

    matches: Callable[[str], bool]
    is_negated: bool


class SourceIgnore:
    """The rules for the source of one Flux Kustomization. Unlike in git, the last rule that matches always decides."""

    def __init__(self, layout: Layout, owner: Manifest, folder: str) -> None:
        self._layout = layout
        self._top = top_above(folder, owner.node.at("spec", "path"))
        reference = owner.node.at("spec", "sourceRef")
        source = (reference.get("kind").written, reference.get("name").written)
        memo = layout.files.memo
        text = memo.get("ignore rules of sources", partial(_rules_of_sources, layout.files)).get(source, "")
        self._own_rules = memo.get(("ignore rules", self._top, text), partial(_parse, self._top, text))
        self._rules_by_folder: dict[str, list[_Rule]] = {}

    def ignores(self, path: str) -> bool:
        rules = self._rules_in(os.path.dirname(path)) + self._own_rules
        for rule in reversed(rules):
            if rule.matches(path) or any(map(rule.matches, folders_above(path))):
                return not rule.is_negated
        return not _IGNORED_BY_DEFAULT.isdisjoint(path.removeprefix(self._top).split(os.sep))

    def _rules_in(self, folder: str) -> list[_Rule]:
        """Those of the folder and of all above it, the outermost first."""
        if not is_within(folder, self._top):
            return []
        if folder not in self._rules_by_folder:
            outer = [] if folder == self._top else self._rules_in(os.path.dirname(folder))
            own = self._layout.files.memo.get((IGNORE_FILE, folder), partial(_read_file, self._layout, folder))
            self._rules_by_folder[folder] = outer + own
        return self._rules_by_folder[folder]


def _read_file(layout: Layout, folder: str) -> list[_Rule]:
    path = os.path.join(folder, IGNORE_FILE)
    content = layout.files.read(path)
    if not content or layout.resolve(path) is None:
        return []
    return _parse(folder, content.decode(errors="replace"))


def _parse(folder: str, text: str) -> list[_Rule]:
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return [_Rule(gitignore_matcher(folder, [line.removeprefix("!")]), line.startswith("!")) for line in lines]


def _rules_of_sources(files: Files) -> dict[tuple[str, str], str]:
    """The `ignore` of each source, by kind and name. Sources of one name that disagree belong to several clusters."""
    texts: dict[tuple[str, str], set[str]] = {}
    for path, flags in files.flagged().items():
        document = files.document(path) if flags & FileFlags.IGNORE_RULES else None
        for node in objects_in(document.roots if document else ()):
            if text := node.at("spec", "ignore").written:
                texts.setdefault((node.get("kind").written, node.at("metadata", "name").written), set()).add(text)
    return {source: _unite(choices) for source, choices in texts.items()}


def _unite(texts: set[str]) -> str:
    """Rules that leave out only what all of the texts do, or a little less."""
    first, *others = sorted(texts)
    exceptions = [line for text in others for line in text.splitlines() if line.startswith("!")]
    shared = []
    for line in first.splitlines():
        if line.startswith("!") or all(line in text for text in others):
            shared.append(line)
    return "\n".join(shared + exceptions)
