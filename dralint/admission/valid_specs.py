"""Remembers the claim specs that were found valid.

A claim belongs to one namespace, so a repository has copies of the same few specs in many namespaces and overlays.
"""

import marshal
from collections.abc import Hashable

from dralint.admission.result import AdmissionResult

_MOST_SPECS = 256
_WITHOUT_REFERENCES = 2
"""The format in which `marshal` gives equal values equal bytes. It is several times quicker than `repr`."""
_KINDS = ("ResourceClaim", "ResourceClaimTemplate")
_USUAL_FIELDS = frozenset(["apiVersion", "kind", "metadata", "spec"])

_valid: set[Hashable] = set()


def key_of(result: AdmissionResult) -> Hashable | None:
    """All that the answer for an object's spec depends on. None for an object whose spec is not remembered."""
    manifest = result.manifest
    node = manifest.node
    if manifest.kind not in _KINDS or node.fields.keys() != _USUAL_FIELDS:
        return None
    if node.source.may_have_more_fields(None):  # Its missing fields are not reported.
        return None
    return (
        result.release,
        manifest.api_version,
        manifest.kind,
        marshal.dumps(node.get("spec").plain(), _WITHOUT_REFERENCES),
    )


def is_known(key: Hashable) -> bool:
    return key in _valid


def remember(key: Hashable) -> None:
    if len(_valid) >= _MOST_SPECS:
        _valid.clear()
    _valid.add(key)
