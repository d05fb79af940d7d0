"""Finds the duplicate keys that make kubectl drop something about devices."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.source.document import Document, DuplicateKey
from dralint.source.manifest import DRA_GROUP, Manifest

_DRA_KEYS = frozenset(["resourceClaims", "claims", "resourceClaimName", "resourceClaimTemplateName", "deviceClassName"])


class DroppedKey(NamedTuple):
    """A duplicate key whose first value is lost, and the object that it is in."""

    duplicate: DuplicateKey
    manifest: Manifest | None


def find_dropped_keys(bundle: Bundle) -> list[DroppedKey]:
    dropped_keys: list[DroppedKey] = []
    for document in bundle.documents.values():
        if document.duplicate_keys:
            dropped_keys += _dropped_in(document, bundle.manifests)
    if bundle.template:
        dropped_keys += [dropped for dropped in _dropped_in(bundle.template, bundle.manifests) if dropped.manifest]
    for document in dict.fromkeys(document for values in bundle.values for document in values.documents):
        if document.duplicate_keys:
            dropped_keys += _dropped_in(document, [Manifest(root) for root in document.roots])
    return dropped_keys


def _dropped_in(document: Document, manifests: Sequence[Manifest]) -> Iterator[DroppedKey]:
    for duplicate in document.duplicate_keys:
        manifest = _manifest_around(duplicate, manifests)
        if _is_about_devices(duplicate, manifest) and duplicate.dropped.plain() != duplicate.kept.plain():
            yield DroppedKey(duplicate, manifest)


def _manifest_around(duplicate: DuplicateKey, manifests: Iterable[Manifest]) -> Manifest | None:
    kept = duplicate.kept
    for manifest in manifests:
        node = manifest.node
        if node.source is kept.source and node.start <= kept.start <= node.end:
            return manifest
    return None


def _is_about_devices(duplicate: DuplicateKey, manifest: Manifest | None) -> bool:
    if duplicate.key in _DRA_KEYS or any(key in _DRA_KEYS for key, _ in duplicate.dropped.walk()):
        return True
    if manifest is None:
        return False
    if manifest.group == DRA_GROUP and duplicate.kept.start >= manifest.node.get("spec").key_start:
        return True
    return duplicate.key in ("name", "request") and _is_in_claim_list(duplicate, manifest)


def _is_in_claim_list(duplicate: DuplicateKey, manifest: Manifest) -> bool:
    """Whether the key belongs to an item of a pod's `resourceClaims` or of a container's `claims`."""
    for node in manifest.node.descendants():
        for item in node.get("claims").items + node.get("resourceClaims").items:
            if item.get(duplicate.key).start == duplicate.kept.start:
                return True
    return False
