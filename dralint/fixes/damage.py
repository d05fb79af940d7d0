"""Finds what edits have broken in a project, and where to look for the edit that is to blame."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from dralint.bundles.kustomize.context import INVALID_KUSTOMIZATION
from dralint.catalog import Trait
from dralint.engine.findings import Finding
from dralint.engine.linter import Linter
from dralint.engine.scope import Scope
from dralint.fixes.reasons import Reason, ReasonKind, because
from dralint.model.project import ProjectModel
from dralint.skips import SkipKind
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode


class Site(NamedTuple):
    """A folder, a file, or an object in a file. It stays the same when edits move lines."""

    path: str
    object_name: str | None = None


def site_of(manifest: Manifest) -> Site:
    return Site(manifest.node.source.path, manifest.name)


def sites_around(node: YamlNode, manifest: Manifest | None) -> set[Site]:
    """The object, the file and the folder that an edit of `node` changes."""
    path = node.source.path
    sites = {Site(path), Site(os.path.dirname(path))}
    if manifest:
        sites.add(site_of(manifest))
    return sites


@dataclass(frozen=True)
class Damage:
    """Something wrong in a file, which an edit must not cause."""

    path: str
    reason: Reason
    objects: frozenset[Site]
    """The objects that it is about."""
    finding: Finding | None = field(default=None, compare=False)


class DamageCheck:
    """Compares the whole project with how it was when this object was made."""

    def __init__(self, linter: Linter, scope: Scope, trait: Trait) -> None:
        """Damage is a finding with this `trait`, or a patch that does not apply."""
        self._linter = linter
        self._scope = Scope([linter.project.root, *scope.paths])
        self._trait = trait
        self._before = list(self._all_damage())

    def new_damage(self) -> list[Damage]:
        """Lints the project as it is now."""
        now = list(self._all_damage())
        increased = _count(now) - _count(self._before)
        candidates = [damage for damage in now if (damage.path, damage.reason.topic) in increased]
        known = set(self._before)
        return [damage for damage in candidates if damage not in known] or candidates

    def surroundings(self, damage: Damage) -> Iterator[frozenset[Site]]:
        """Ever wider sets of places in which an edit may have caused the damage that was last found."""
        yield damage.objects
        yield frozenset([Site(damage.path)])
        bundles = self.model.bundles_built_from(damage.path)
        yield frozenset(Site(path) for bundle in bundles for path in bundle.documents)
        yield frozenset([Site(os.path.dirname(damage.path))])

    @property
    def model(self) -> ProjectModel:
        assert self._linter.model, "the linter has run"
        return self._linter.model

    def _all_damage(self) -> Iterator[Damage]:
        report = self._linter.run(self._scope)
        patches = _PatchTargets(self.model)
        for finding in report.findings:
            if finding.has_trait(self._trait):
                yield _damage_from(finding, patches)
        for skip in report.skips:
            if skip.kind is SkipKind.PATCH_NOT_APPLIED:
                yield Damage(skip.path, because(ReasonKind.BREAKS_PATCH), patches.targets_at(skip.path, skip.line or 0))


def _count(all_damage: list[Damage]) -> Counter[tuple[str, str]]:
    return Counter((damage.path, damage.reason.topic) for damage in all_damage)


def _damage_from(finding: Finding, patches: "_PatchTargets") -> Damage:
    problem = finding.problem
    path = problem.span.source.path
    if problem.manifest:
        return Damage(path, _reason_from(finding), frozenset([site_of(problem.manifest)]), finding)
    patched_objects = patches.targets_at(path, finding.line)
    if patched_objects and problem.rule is INVALID_KUSTOMIZATION:
        return Damage(path, because(ReasonKind.BREAKS_PATCH), patched_objects, finding)
    return Damage(path, _reason_from(finding), patched_objects, finding)


def _reason_from(finding: Finding) -> Reason:
    if finding.help:
        return because(ReasonKind.CAUSES_FINDING_WITH_HELP, rule=finding.rule, help=finding.help)
    return because(ReasonKind.CAUSES_FINDING, rule=finding.rule)


class _PatchTargets:
    """Knows which objects each patch is applied to."""

    def __init__(self, model: ProjectModel) -> None:
        self._model = model

    def targets_at(self, path: str, line: int) -> frozenset[Site]:
        """The targets of the patch that is written on a line."""
        return frozenset(self._targets_by_line.get((path, line), ()))

    @cached_property
    def _targets_by_line(self) -> dict[tuple[str, int], list[Site]]:
        targets: dict[tuple[str, int], list[Site]] = {}
        manifests = [manifest for view in self._model.views for manifest in view.bundle.manifests]
        for manifest in manifests:
            for patch in manifest.patches:
                source = patch.text.source
                for line in range(patch.text.line, source.position(patch.text.end).line + 1):
                    targets.setdefault((source.path, line), []).append(site_of(manifest))
        return targets
