"""One bundle defines a claim, template or class twice."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt, all_but
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.words import quote

RULE = load_rule("duplicate-definition")


class _Named(NamedTuple):
    """A claim, template or class. For one that an operator generates, `manifest` is the custom resource."""

    kind: str
    name_node: YamlNode
    manifest: Manifest


def check(view: BundleView) -> Iterator[Problem]:
    tolerated = all_but(Doubt.UNSEEN_CHANGE)  # which could rename the object
    claims = view.claims(despite=tolerated)
    classes = view.classes(despite=tolerated)
    if len(claims) + len(classes) < 2:
        return
    objects = [_Named(claim.kind, claim.name_node, claim.manifest) for claim in claims if not claim.is_private]
    for device_class in classes:
        objects.append(_Named("DeviceClass", device_class.manifest.name_node, device_class.manifest))

    first_by_identity: dict[Hashable, _Named] = {}
    for named in objects:
        if named.name_node.text and named.manifest.name:
            first = first_by_identity.setdefault(_identity(named), named)
            if first is not named:
                yield _problem(view, named, first)


def _identity(named: _Named) -> Hashable:
    """Each release is applied by itself, so the objects in the values of two releases do not clash."""
    manifest = named.manifest
    namespace = manifest.node.at("metadata", "namespace").written if manifest.namespaced else ""
    return named.kind, namespace, named.name_node.text, manifest.embedded_in


def _problem(view: BundleView, duplicate: _Named, first: _Named) -> Problem:
    kind, name_node, manifest = duplicate
    severity = None
    if view.bundle.keeps_last_duplicate and not manifest.embedded_in:
        outcome = "Argo CD applies only the last one"
        severity = Severity.WARNING
    elif view.bundle.refuses_duplicates and not manifest.embedded_in:
        outcome = "the build fails"
    else:
        outcome = "the second replaces the first or is refused"
    return Problem(
        RULE,
        name_node.span,
        f"{kind} {quote(name_node.text)} is defined twice, so {outcome}",
        manifest=manifest,
        help="remove or rename one of them",
        related=(Related(first.name_node.span, "first defined here"),),
        severity=severity,
    )
