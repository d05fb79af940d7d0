"""A request names a class that does not exist."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt
from dralint.edits import set_value
from dralint.kube import names
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.spelling import Spelling
from dralint.words import closest, edit_distance, join_quoted, quote, sorted_words

RULE = load_rule("unknown-device-class")

_MAX_TYPOS = 2


class _Explanation(NamedTuple):
    """What to do about a class that is not known."""

    help: str
    fix: Fix | None = None


class _KnownClasses:
    """The names of the classes that the project defines or the cluster has."""

    def __init__(self, view: BundleView) -> None:
        known = dict.fromkeys([*view.project.definitions.classes, *_installed_classes(view)])
        self._positions = {name: position for position, name in enumerate(known)}
        self._spelling = Spelling(known, series_of=_without_digits)

    def similar_to(self, name: str) -> list[str]:
        """Those that `name` may be a typo of, the project's first."""
        near = sorted(self._spelling.within(name, _MAX_TYPOS), key=self._positions.__getitem__)
        return [known_name for known_name in near if _is_typo(name, known_name)]


def _without_digits(name: str) -> str:
    """a100 and a200 are two classes."""
    return re.sub(r"\d", "", name)


def _is_typo(name: str, known_name: str) -> bool:
    return edit_distance(name, known_name, _MAX_TYPOS) <= _MAX_TYPOS or sorted_words(name) == sorted_words(known_name)


def check(view: BundleView) -> Iterator[Problem]:
    yield from _check_requests(view)
    yield from _check_mentions(view)


def _check_mentions(view: BundleView) -> Iterator[Problem]:
    """The chart or the operator may create the class itself, so only a near miss of a known name is reported."""
    for manifest, node, _ in view.class_mentions():
        if problem := _switched_off(view, manifest, node):
            yield replace(problem, severity=Severity.WARNING)
            continue
        explanation = None if _may_exist(view, node.written) else _explain_typo(view, node)
        if explanation:
            yield Problem(
                RULE,
                node.span,
                f"there is no known DeviceClass {quote(node.written)}",
                manifest=manifest,
                help=explanation.help,
                fix=explanation.fix,
                severity=Severity.WARNING,
            )


def _check_requests(view: BundleView) -> Iterator[Problem]:
    for claim in view.claims(despite=Doubt.ANY):
        has_written_class = claim.is_private or not claim.is_generated
        for option in claim.options:
            if problem := _switched_off(view, claim.manifest, option.class_node):
                yield problem
                continue
            name = option.class_name
            if not name or not has_written_class or _may_exist(view, name):
                continue
            explanation = _explain(view, option.class_node)
            if explanation is None:
                continue
            lack = "the cluster has no" if _inventory_shows_classes(view) else "there is no known"
            yield Problem(
                RULE,
                option.class_node.span,
                f"{lack} DeviceClass {quote(name)}",
                manifest=claim.manifest,
                help=explanation.help,
                fix=explanation.fix,
                severity=None if view.cluster.inventory.classes else Severity.WARNING,
            )


def _switched_off(view: BundleView, manifest: Manifest, class_node: YamlNode) -> Problem | None:
    if not view.may_show_installs:
        return None
    from dralint.analysis.stack.driver_features import switched_off_class

    return switched_off_class(view, manifest, class_node)


def _inventory_shows_classes(view: BundleView) -> bool:
    return view.cluster.inventory.has("DeviceClass", "ResourceSlice")


def _installed_classes(view: BundleView) -> Collection[str]:
    """Those of the inventory; without one, those that the known drivers install."""
    if _inventory_shows_classes(view):
        return view.cluster.inventory.classes
    return view.project.drivers.by_class


def _may_exist(view: BundleView, name: str) -> bool:
    if name in _installed_classes(view) or name in view.project.definitions.classes:
        return True
    if names.dns_subdomain_error(name):
        return True  # It is no valid name, which is invalid-value.
    return view.project.unseen.may_define_class(name)


def _explain(view: BundleView, class_node: YamlNode) -> _Explanation | None:
    """None if nothing shows that the name is wrong. Most repositories do not define the classes that they use."""
    name = class_node.written
    new_names = view.project.cache.get(("renamed classes", view), lambda: _new_names(view))
    if name in new_names:
        renamed = quote(new_names[name])
        return _Explanation(f"Kustomize renames the class to {renamed}, but not this reference; add a nameReference")

    if typo := _explain_typo(view, class_node):
        return typo
    if not _inventory_shows_classes(view) or not view.is_complete:
        return None
    if saved_classes := view.cluster.inventory.classes:
        return _Explanation(f"it has {join_quoted(saved_classes)}")
    return _Explanation("create it, or save deviceclasses in the inventory too")


def _new_names(view: BundleView) -> dict[str, str]:
    """The names of the bundle's classes, by their names before Kustomize changed them. The first class counts."""
    classes = reversed(view.classes(despite=Doubt.ANY))
    return {old: device_class.name for device_class in classes for old in device_class.manifest.previous_names}


def _explain_typo(view: BundleView, class_node: YamlNode) -> _Explanation | None:
    name = class_node.written
    known = view.project.cache.get(("known classes", view.cluster), lambda: _KnownClasses(view))
    similar = known.similar_to(name)
    if not similar:
        return None
    intended = closest(name, similar) or similar[0]
    fix = Fix(f"name {quote(intended)}", (set_value(class_node, intended),))
    return _Explanation(f"did you mean {quote(intended)}?", fix)
