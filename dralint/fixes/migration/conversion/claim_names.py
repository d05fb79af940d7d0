"""What a new claim is called: after its device in the pod, and after its workload or chart as an object."""

import os

from dralint.bundles.helm.charts import chart_metadata
from dralint.bundles.helm.release import DEFAULT_RELEASE_NAME
from dralint.engine.projects.project import Project
from dralint.fixes.migration.conversion.claim_locations import written_owner
from dralint.fixes.migration.conversion.new_names import as_name
from dralint.fixes.migration.discovery.parts import Part, ValuesLayer
from dralint.fixes.migration.new_claims import NewClaim
from dralint.fixes.migration.operator_facts import claim_name_for
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.workspace import Batch
from dralint.source.manifest import Manifest
from dralint.source.placeholders import has_placeholder

_DEFAULT_NAME = "gpu"


def request_name_for(claim: NewClaim, project: Project) -> str:
    """A limit that the project's own profile maps to a class always has the default name."""
    own_classes = {item.get("class") for profile in project.config.drivers for item in profile.get("legacy", [])}
    if claim.class_name in own_classes:
        return _DEFAULT_NAME
    return claim_name_for(claim.class_name) or _DEFAULT_NAME


def object_name_for(part: Part, local_name: str, batch: Batch) -> str:
    """The name that a part's claim or template gets if no other object has it."""
    prefix = _name_of_values(part, part.values, batch) if part.values else _name_of_object(part, batch)
    if not prefix:
        raise Declined(ReasonKind.NO_NAME)
    if suffix := as_name(part.name):
        prefix = f"{prefix}-{suffix}"
    if prefix.endswith(f"-{local_name}") and not _keeps_repeated_word(part, local_name):
        return prefix
    return f"{prefix}-{local_name}"


def _keeps_repeated_word(part: Part, local_name: str) -> bool:
    """For a workload or a HelmRelease, a name such as `train-gpu-gpu` is released behaviour and must not change."""
    is_named_after_object = part.values is None or _own_helm_release(part.values) is not None
    return is_named_after_object and local_name.startswith(_DEFAULT_NAME)


def _name_of_object(part: Part, batch: Batch) -> str:
    metadata = written_owner(part.manifest, batch).get("metadata")
    return metadata.get("name").written or metadata.get("generateName").written.rstrip("-")


def _name_of_values(part: Part, values: ValuesLayer, batch: Batch) -> str:
    """Values that several releases may share are named after their chart, and a loose file after its folder."""
    release = values.release
    if owner := _own_helm_release(values):
        return owner.ids_so_far[0].name
    if not values.is_chart_default and release.name != DEFAULT_RELEASE_NAME and not has_placeholder(release.name):
        return release.name
    if release.chart_folder is None:
        return as_name(os.path.basename(os.path.dirname(part.written.source.path)))
    chart_name = chart_metadata(batch.files, release.chart_folder).get("name").written
    return as_name(chart_name) or as_name(os.path.basename(release.chart_folder))


def _own_helm_release(values: ValuesLayer) -> Manifest | None:
    """The HelmRelease that has these values, unless they are the chart's or a template makes the release."""
    owner = values.release.owner
    if values.is_chart_default or owner is None or owner.kind != "HelmRelease" or owner.embedded_in:
        return None
    return owner
