"""One bundle defines a claim, template or class twice."""

from collections.abc import Iterator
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

    first_names: dict[tuple[str, str, str, Manifest | None], YamlNode] = {}
    for kind, name_node, manifest in objects:
        if not name_node.text or not manifest.name:
            continue
        namespace = manifest.node.at("metadata", "namespace").written if manifest.namespaced else ""
        identity = (kind, namespace, name_node.text, manifest.embedded_in)  # Each release is applied by itself.
        if identity not in first_names:
            first_names[identity] = name_node
            continue
        severity = None
        if view.bundle.keeps_last_duplicate and not manifest.embedded_in:
            outcome = "Argo CD applies only the last one"
            severity = Severity.WARNING
        elif view.bundle.refuses_duplicates and not manifest.embedded_in:
            outcome = "the build fails"
        else:
            outcome = "the second replaces the first or is refused"
        yield Problem(
            RULE,
            name_node.span,
            f"{kind} {quote(name_node.text)} is defined twice, so {outcome}",
            manifest=manifest,
            help="remove or rename one of them",
            related=(Related(first_names[identity].span, "first defined here"),),
            severity=severity,
        )
