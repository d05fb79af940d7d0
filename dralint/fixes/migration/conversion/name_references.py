"""Tells Kustomize to follow a new template's name. By itself, it gives a prefix to the template and not to its uses."""

import os
from typing import NamedTuple

from dralint.edits import AddBelow, Data, Edit
from dralint.fixes.migration.conversion.claim_locations import NewFile
from dralint.fixes.migration.conversion.new_names import as_name, unused_name
from dralint.fixes.migration.discovery.candidates import PartUse
from dralint.fixes.routes import route_to
from dralint.fixes.style import style_of
from dralint.fixes.workspace import Batch
from dralint.model.claims import ClaimKind


class NameReferences(NamedTuple):
    """A new file for a kustomization's `configurations`, and the edit that lists it there."""

    path: str
    content: bytes
    edit: Edit


def name_references(uses: list[PartUse], location: NewFile, kind: ClaimKind, batch: Batch) -> NameReferences | None:
    """None if no overlay renames the workload. One file serves all workloads of its kind in a kustomization."""
    part = next((use.part for use in uses if use.part.manifest.previous_names), None)
    route = route_to(part.built, part.manifest.node) if part else None
    if part is None or route is None or location.listing is None:
        return None
    keys = [step for step in (*route, *(part.layout.claims_at or ()), kind.reference_field) if isinstance(step, str)]
    field: Data = {"kind": part.manifest.kind, "path": "/".join(key.replace("/", "\\/") for key in keys)}
    kustomization, *_ = batch.draft(location.listing.kustomization).document.roots
    style = style_of(kustomization, kustomization.source.newline)._replace(is_json=False)
    content = (style.block({"nameReference": [{"kind": str(kind), "fieldSpecs": [field]}]}) + style.newline).encode()

    folder = os.path.dirname(location.listing.kustomization)

    def is_taken(stem: str) -> bool:
        path = os.path.join(folder, f"{stem}.yaml")
        if path in batch.new_files:
            return batch.new_files[path] != content
        return os.path.lexists(path) and batch.files.read(path) != content

    name = unused_name(f"{as_name(part.manifest.kind)}-claim-names", is_taken) + ".yaml"
    return NameReferences(os.path.join(folder, name), content, AddBelow(kustomization, ("configurations",), [name]))
