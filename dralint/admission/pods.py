"""The API server's rules for the DRA fields of a pod. The rest of the pod is not checked."""

from functools import lru_cache

from dralint.admission import fields, layouts, limits, schemas
from dralint.admission.result import AdmissionResult, Reporter
from dralint.admission.rules import UNKNOWN_FIELD
from dralint.doubt import Doubt
from dralint.edits import rename
from dralint.kube import names
from dralint.problems import Fix
from dralint.source.nodes import YamlNode
from dralint.words import closest, quote

REFERENCE_FIELDS = {"resourceClaimName": "ResourceClaim", "resourceClaimTemplateName": "ResourceClaimTemplate"}
"""The fields with which a pod refers to an object, each with the kind of that object."""

_POD_CLAIM_SCHEMA = schemas.schema_of("core.PodResourceClaim")
_CONTAINER_CLAIM_SCHEMA = schemas.schema_of("core.ResourceClaim")
_STATIC_POD_ANNOTATION = "kubernetes.io/config.mirror"
_WHERE_FIELDS_BELONG = {
    "resourceClaims": "resourceClaims belongs in the pod's spec, next to containers",
    "claims": "claims belongs in a container's resources, next to limits",
}


def admit_entries(result: AdmissionResult, resource_claims: YamlNode) -> list[YamlNode]:
    """Check a pod's `resourceClaims` list, and return its entries as they were meant."""
    if not resource_claims.present:
        return []
    reporter = Reporter(result)
    entries = [layouts.correct_pod_claim(reporter, entry) for entry in resource_claims.items]
    corrected = resource_claims.with_value(entries) if entries else resource_claims
    schemas.check_list(reporter, corrected, _POD_CLAIM_SCHEMA, title="resourceClaims")
    fields.unique(reporter, (entry.get("name") for entry in entries), noun="claim name")
    for entry in entries:
        _check_pod_claim(reporter, entry)
    return entries


def _check_pod_claim(reporter: Reporter, entry: YamlNode) -> None:
    fields.required_string(reporter, entry, "name", names.dns_label_error, owner="a pod's claim")
    fields.exactly_one_of(reporter, entry, tuple(REFERENCE_FIELDS), owner="a pod's claim")
    set_keys = [key for key in REFERENCE_FIELDS if entry.get(key).present]
    if len(set_keys) == 1:
        (key,) = set_keys
        fields.optional_string(reporter, entry, key, names.dns_subdomain_error)


def admit_container(result: AdmissionResult, container: YamlNode) -> None:
    """Check a container's `resources.claims`, and look for it in the wrong places."""
    resources = container.get("resources")
    refuse_strays(result, container)
    refuse_strays(result, resources, allowed="claims")
    refuse_strays(result, resources.get("limits"))
    refuse_strays(result, resources.get("requests"))

    claims = resources.get("claims")
    if not claims.present:
        return
    reporter = Reporter(result)
    schemas.check_list(reporter, claims, _CONTAINER_CLAIM_SCHEMA, title="claims")
    earlier_claims: list[YamlNode] = []
    for claim in claims.items:
        _check_container_claim(reporter, claim, earlier_claims)
        earlier_claims.append(claim)


def _check_container_claim(reporter: Reporter, claim: YamlNode, earlier_claims: list[YamlNode]) -> None:
    fields.required_string(reporter, claim, "name", fields.not_empty, owner="a container's claim")
    if request := claim.get("request").text:
        help = "write only the request's name, without its option" if "/" in request else ""
        fields.optional_string(reporter, claim, "request", names.dns_label_error, help=help)

    name = claim.get("name")
    if not name.text:
        return
    for earlier in earlier_claims:
        if earlier.get("name").written == name.written and _overlap(earlier.get("request"), claim.get("request")):
            message = f"this container uses the claim {quote(name.text)} twice"
            reporter.invalid_value(name, message, help="remove one entry")
            return


def _overlap(first_request: YamlNode, second_request: YamlNode) -> bool:
    """Whether two uses of one claim are certain to share a request. A use without a request takes all of them."""
    if not first_request.written or not second_request.written:
        return True
    return first_request.text is not None and first_request.text == second_request.text


def admit_pod(result: AdmissionResult, spec: YamlNode) -> None:
    """Report claims in the parts of a pod that cannot have any."""
    refuse_strays(result, spec, allowed="resourceClaims")
    reporter = Reporter(result)

    pod_level_claims = spec.at("resources", "claims")
    if pod_level_claims.items:
        message = "claims cannot be set in the pod's own resources"
        reporter.invalid_field(pod_level_claims, message, help=_WHERE_FIELDS_BELONG["claims"])
    if "ephemeralContainers" in spec.fields:
        for claims in spec.select("ephemeralContainers.*.resources.claims"):
            reporter.invalid_field(claims, "an ephemeral container cannot use claims")
    if result.manifest.annotation(_STATIC_POD_ANNOTATION).present and spec.get("resourceClaims").items:
        reporter.invalid_field(spec.get("resourceClaims"), "a static pod cannot use claims")


def refuse_strays(result: AdmissionResult, parent: YamlNode, *, allowed: str = "") -> None:
    """Report DRA fields in `parent` that are misspelt or misplaced. `allowed` is the one that belongs there, if any."""
    for key, meant in _stray_keys(tuple(parent.fields), allowed):
        child = parent.get(key)
        if not child.present:
            continue
        # In a container's resources, a list that names no claim or template can only be meant as `claims`.
        if allowed == "claims" and not _has_references(child):
            meant = allowed

        fix = None
        if meant == allowed:
            help = f"did you mean {quote(allowed)}?"
            if allowed not in parent.fields:
                fix = Fix(f"rename it to {allowed}", (rename(parent, key, allowed),))
        else:
            help = _WHERE_FIELDS_BELONG[meant]
        message = f"there is no field {quote(key)} here"
        Reporter(result).report(UNKNOWN_FIELD, child.key_span, message, help=help, fix=fix, doubt=Doubt.INVALID)


@lru_cache(maxsize=1024)
def _stray_keys(keys: tuple[str, ...], allowed: str) -> list[tuple[str, str]]:
    """The wrong ones among the keys of a mapping, each with the DRA field that it was meant to be."""
    return [(key, meant) for key in keys if (meant := _dra_field_meant(key, allowed))]


@lru_cache(maxsize=1024)
def _dra_field_meant(key: str, allowed: str) -> str:
    """The DRA field that a wrong key was meant to be. Empty if the key is right, or is not about DRA."""
    if key == allowed or "/" in key:  # A key with a slash is the name of a resource.
        return ""
    if key in _WHERE_FIELDS_BELONG:
        return key
    if similar := closest(key, _WHERE_FIELDS_BELONG):
        return similar
    return allowed if "resourceclaim" in key.lower() else ""


def _has_references(entries: YamlNode) -> bool:
    return any(entries.select(f"*.{key}") for key in REFERENCE_FIELDS)


def check_group_claims(result: AdmissionResult, claims: YamlNode) -> None:
    """Check the `resourceClaims` of a PodGroup, or those that a Job gives to its group."""
    reporter = Reporter(result)
    fields.max_items(reporter, claims, limits.MAX_POD_GROUP_RESOURCE_CLAIMS, noun="claims for the group")
    fields.unique(reporter, claims.select("*.name"), noun="claim name")
