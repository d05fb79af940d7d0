"""Takes one object of the DRA group through the API server's steps."""

from dralint.admission import claims, gates, layouts, metadata, schemas, valid_specs, versions
from dralint.admission.result import AdmissionResult, Reporter
from dralint.schema_validation.validator import Schema
from dralint.source.nodes import ABSENT, YamlNode


def admit(result: AdmissionResult, kind: str) -> YamlNode:
    """Add the object's problems to `result`. Return the object as it was meant, and as it would be stored."""
    reporter = Reporter(result)
    written = result.manifest.node
    if not versions.check_api_version(reporter, kind):
        reporter.give_up()
        return written

    spec_key = valid_specs.key_of(result)
    if valid_specs.is_known(spec_key):
        _admit_without_spec(reporter, written, kind)
        return written
    stored = _admit_whole(reporter, written, kind)
    if spec_key and stored is written and not result.problems:
        valid_specs.remember(spec_key)
    return stored


def _admit_without_spec(reporter: Reporter, node: YamlNode, kind: str) -> None:
    schemas.check_object(reporter, node.with_field("spec", ABSENT), _schema_of(reporter, kind), title=f"a {kind}")
    metadata.check_object_metadata(reporter, node, kind)


def _admit_whole(reporter: Reporter, node: YamlNode, kind: str) -> YamlNode:
    schema = _schema_of(reporter, kind)
    node = layouts.correct_object(reporter, node, kind)
    schemas.check_object(reporter, node, schema, title=f"a {kind}")
    if gates.may_have_gated_field(node, reporter.release):
        node = gates.drop_gated_fields(reporter, node, schema)

    metadata.check_object_metadata(reporter, node, kind)
    if kind == "ResourceClaimTemplate":
        metadata.check_template_metadata(reporter, node.at("spec", "metadata"))
        claims.check_claim_spec(reporter, node.at("spec", "spec"))
    elif not node.get("spec").is_unknown:
        _check_spec(reporter, _spec_to_check(reporter, node), kind)
    return node


def _schema_of(reporter: Reporter, kind: str) -> Schema:
    return schemas.schema_of(f"{reporter.manifest.version}.{kind}")


def _check_spec(reporter: Reporter, spec: YamlNode, kind: str) -> None:
    """Few repositories hold slices or taint rules, so their rules are imported only here."""
    if kind == "ResourceClaim":
        claims.check_claim_spec(reporter, spec)
    elif kind == "DeviceClass":
        claims.check_class_spec(reporter, spec)
    elif kind == "ResourceSlice":
        from dralint.admission.slices import check_slice_spec

        check_slice_spec(reporter, spec)
    elif kind == "DeviceTaintRule":
        from dralint.admission.taints import check_taint_rule_spec

        check_taint_rule_spec(reporter, spec)


def _spec_to_check(reporter: Reporter, node: YamlNode) -> YamlNode:
    """The object's spec, or what stands in for it if there is none."""
    spec = node.get("spec")
    if spec.present:
        return spec
    if reporter.has_schema_errors:
        return node  # The spec's fields may be at the top level, where they have been reported as unknown.
    return node.with_value({})
