"""The API server's rules for names, labels and annotations."""

from dralint.admission import fields, limits
from dralint.admission.result import Reporter
from dralint.kube import names
from dralint.source.nodes import YamlNode

_TEMPLATE_METADATA_FIELDS = ("labels", "annotations", "creationTimestamp")


def check_object_metadata(reporter: Reporter, node: YamlNode, kind: str) -> None:
    """Check the `metadata` of the object `node`."""
    metadata = node.get("metadata")
    if metadata.get("name").present:
        fields.optional_string(reporter, metadata, "name", names.dns_subdomain_error)
    else:
        help = "kubectl apply cannot use generateName" if metadata.get("generateName").present else ""
        reporter.missing(metadata if metadata.present else node, f"a {kind} needs metadata.name", help=help)
    if reporter.manifest.namespace:
        fields.optional_string(reporter, metadata, "namespace", names.dns_label_error)
    _check_labels(reporter, metadata.get("labels"))
    _check_annotations(reporter, metadata.get("annotations"))


def check_template_metadata(reporter: Reporter, metadata: YamlNode) -> None:
    """Check a template's `spec.metadata`, which is copied to each claim that is made from it."""
    _check_labels(reporter, metadata.get("labels"))
    _check_annotations(reporter, metadata.get("annotations"))
    if reporter.has_schema_errors:
        return
    for key, child in metadata.fields.items():
        if key not in _TEMPLATE_METADATA_FIELDS and child.value:
            reporter.invalid_field(child, f"a template's spec.metadata takes labels and annotations, not {key}")


def _check_labels(reporter: Reporter, labels: YamlNode) -> None:
    if not labels.present:
        return
    fields.mapping_keys(reporter, labels, names.label_key_error, noun="label")
    for key in labels.fields:
        fields.optional_string(reporter, labels, key, names.label_value_error)


def _check_annotations(reporter: Reporter, annotations: YamlNode) -> None:
    if not annotations.present:
        return
    fields.mapping_keys(reporter, annotations, _annotation_key, noun="annotation")
    size = sum(fields.byte_length(key + value.written) for key, value in annotations.fields.items())
    limit = limits.TOTAL_ANNOTATION_SIZE_LIMIT_BYTES
    fields.max_size(reporter, annotations, limit, size=size, noun="bytes of annotations")


def _annotation_key(key: str) -> str | None:
    """The format of a label's key, except that the prefix may have capital letters."""
    return names.label_key_error(key.lower())
