"""Completion of the names of classes, claims, templates and requests.

The field that is being typed is read from the text, because a half-typed file often does not parse.
"""

from typing import NamedTuple

from dralint.admission.pods import REFERENCE_FIELDS
from dralint.engine.scope import Scope
from dralint.lazy_regex import lazy_regex
from dralint.model.claims import Claim
from dralint.model.clusters.cluster import Cluster
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.references.definitions import same_namespace
from dralint.model.view import BundleView, WorkloadInView
from dralint.source.text import Source

_FIELD_BEING_TYPED = lazy_regex(r"""(?P<key>\w+)["']?:\s*["']?(?P<value>[\w.-]*)$""")
_KEY_ABOVE_A_NAME = lazy_regex(
    r"""\b(resourceClaims|claims|containers|initContainers|requests|env|ports|volumes|volumeMounts|metadata)["']?:"""
)
_POD_CLAIM_NAME = lazy_regex(r"""\bname["']?:\s*["']?([\w-]+)["']?,?\s+["']?resourceClaim(?:Template)?Name""")
_DOCUMENT_SEPARATOR = "\n---"
_CHARACTERS_SEARCHED_FOR_KEY = 2000
# An empty value ends at its colon, and the cursor is then a little past it.
_CHARACTERS_PAST_END = 2

Descriptions = dict[str, str]
"""Names to offer, each with a few words on what it is."""


class Completions(NamedTuple):
    """The names that fit at the cursor."""

    start: int
    """The offset at which the name being typed starts."""
    names: Descriptions


def complete(model: ProjectModel, default_cluster: Cluster, source: Source, offset: int) -> Completions:
    """`default_cluster` is used for a file that is in no bundle, such as one that does not parse."""
    line_start = offset - (source.position(offset).column - 1)
    field = _FIELD_BEING_TYPED.search(source.text[line_start:offset])
    if field is None:
        return Completions(offset, {})
    completer = _Completer(model, default_cluster, source, offset)
    return Completions(offset - len(field["value"]), completer.names_for(field["key"]))


class _Completer:
    """What the project knows about the place of the cursor."""

    def __init__(self, model: ProjectModel, default_cluster: Cluster, source: Source, offset: int) -> None:
        self._model = model
        self._source = source
        self._offset = offset
        self._views = Scope([source.path]).views_in(model)
        self._clusters = list(dict.fromkeys(view.cluster for view in self._views)) or [default_cluster]

    def names_for(self, key: str) -> Descriptions:
        if key == "deviceClassName":
            return self._class_names()
        if key in REFERENCE_FIELDS:
            return self._claim_names(kind=REFERENCE_FIELDS[key])
        if key == "name" and self._is_in_container_claims():
            return self._pod_claim_names()
        if key == "request" and self._is_in_container_claims():
            return self._request_names()
        return {}

    def _class_names(self) -> Descriptions:
        """The project's classes and the cluster's. If the inventory has none, those that known drivers install."""
        names = list(self._model.definitions.classes)
        for cluster in self._clusters:
            names.extend(cluster.inventory.classes or self._model.drivers.by_class)
        return dict.fromkeys(names, "DeviceClass")

    def _claim_names(self, kind: str) -> Descriptions:
        """The claims, or the templates, that the pod at the cursor could refer to."""
        workloads = self._workloads_at_cursor()
        namespace = workloads[0].workload.namespace if workloads else None
        names = {}
        for claim in self._claims_in_same_cluster():
            if claim.kind == kind and claim.name_node.text and same_namespace(claim.namespace, namespace):
                names[claim.name] = str(claim.kind)
        return names

    def _claims_in_same_cluster(self) -> list[Claim]:
        claims: list[Claim] = []
        for view in self._model.views:
            if self._could_share_cluster_with(view):
                claims.extend(view.contents.claims)
        for cluster in self._clusters:
            claims.extend(cluster.inventory.claims)
        return claims

    def _could_share_cluster_with(self, other: BundleView) -> bool:
        if not self._views:
            return True
        return any(view.could_join(other.bundle) for view in self._views)

    def _pod_claim_names(self) -> Descriptions:
        """The names in the pod's `resourceClaims`, from the model or else from the text."""
        names: list[str | None] = []
        for _, workload in self._workloads_at_cursor():
            names.extend(ref.name for ref in workload.claim_refs)
        if not names:
            names = _POD_CLAIM_NAME.findall(self._document_at_cursor())
        return {name: "a claim of the pod" for name in names if name}

    def _request_names(self) -> Descriptions:
        names = {}
        for view, workload in self._workloads_at_cursor():
            for link in view.links_of(workload):
                if link.claim is None:
                    continue
                for request in link.claim.requests:
                    names[request.name] = f"a request of {link.claim.title}"
        return names

    def _is_in_container_claims(self) -> bool:
        """Whether the nearest key above the cursor that can hold a `name` is a container's `claims`."""
        search_start = max(self._offset - _CHARACTERS_SEARCHED_FOR_KEY, 0)
        keys = _KEY_ABOVE_A_NAME.findall(self._source.text, search_start, self._offset)
        return bool(keys) and keys[-1] == "claims"

    def _document_at_cursor(self) -> str:
        text = self._source.text
        start = text.rfind(_DOCUMENT_SEPARATOR, 0, self._offset) + 1
        document, _, _ = text[start:].partition(_DOCUMENT_SEPARATOR)
        return document

    def _workloads_at_cursor(self) -> list[WorkloadInView]:
        workloads = []
        for view in self._views:
            for workload in view.contents.workloads:
                if self._is_cursor_in(workload):
                    workloads.append(WorkloadInView(view, workload))
        return workloads

    def _is_cursor_in(self, workload: Workload) -> bool:
        """A patch may put a container, or one of its claims, in another file than the rest of the pod."""
        nodes = [workload.spec]
        nodes += [container.node for container in workload.containers]
        nodes += [use.claim.name for use in workload.uses]
        return any(
            node.source.path == self._source.path and node.start <= self._offset <= node.end + _CHARACTERS_PAST_END
            for node in nodes
        )
