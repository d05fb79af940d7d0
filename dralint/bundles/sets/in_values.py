"""Finds the ResourceSets that an unrendered chart prints from its values, as under `extraObjects`.

An ApplicationSet there is not expanded: charts pass such objects through `tpl`, so its braces may be Helm's own.
"""

from collections.abc import Iterator

from dralint.bundles.bundle import Bundle
from dralint.bundles.helm.values import merge_values
from dralint.bundles.namespaces import set_default_namespace
from dralint.source.manifest import Manifest

_KIND = "ResourceSet"


def resource_sets_in_values(bundle: Bundle) -> Iterator[Manifest]:
    for release in bundle.unrendered_releases:
        layers = release.values.layers
        if not any(_KIND in layer.source.text for layer in layers):
            continue
        from dralint.bundles.helm.embedded_objects import split_off_objects

        for node in split_off_objects(merge_values(layers), release).objects:
            if node.get("kind").value == _KIND:
                yield set_default_namespace(Manifest(node, release.include_chain), release.namespace)
