"""What may exist beyond dralint's view. Before a check says that something is absent, the model asks here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain

from dralint.bundles.bundle import Bundle
from dralint.doubt import Doubt
from dralint.model.claims import Claim, ClaimKind
from dralint.model.class_names import possible_claim_names
from dralint.model.contents import Contents
from dralint.model.pods.workloads import KIND_BY_REFERENCE_FIELD
from dralint.model.references.definitions import Definitions, same_namespace
from dralint.model.references.external import ExternalObjects
from dralint.model.references.patterns import KnownNames, Patterns
from dralint.model.references.unread import UnreadFiles
from dralint.skips import SkipKind
from dralint.source.nodes import YamlNode
from dralint.source.placeholders import has_literal_part
from dralint.source.text import Source

_EXTERNAL_KEYS = {ClaimKind.CLAIM: "claims", ClaimKind.TEMPLATE: "templates"}
_HIDES_FINDINGS = Doubt.UNKNOWN_NAME | Doubt.UNKNOWN_VALUE | Doubt.UNKNOWN_CLAIM_REFS | Doubt.UNSEEN_CHANGE


class Unseen:
    """Knows the places where an object or a reference could hide.

    These are names with placeholders, files that do not parse, bundles that are not complete, invalid pods,
    and the objects that the configuration lists as `external`.
    """

    def __init__(
        self,
        all_contents: Sequence[Contents],
        definitions: Definitions,
        unread: Sequence[Source],
        external: Mapping[str, list[str]],
    ) -> None:
        self._all_contents = all_contents
        self._definitions = definitions
        self._unread_files = unread
        self._external_claims = {kind: ExternalObjects(external.get(key, ())) for kind, key in _EXTERNAL_KEYS.items()}
        self._external_classes = external.get("classes", ())

    def may_define_claim(self, bundle: Bundle, kind: ClaimKind, namespace: str | None, name: str) -> bool:
        """Whether a pod in `bundle` may find this claim or template, though no definition of it is in view."""
        return (
            bundle.doubt.has_any(Doubt.UNSEEN_OBJECTS)
            or self._has_unknown_kind(name)
            or self._external_claims[kind].include(namespace, name)
            or self._could_be_named(bundle, kind, namespace, name)
        )

    def unread_for(self, bundle: Bundle) -> UnreadFiles:
        """A release is what helm printed, so the branches that it left out of a chart excuse nothing in it."""
        return self._unread_outside_rendered_charts if bundle.renders else self._unread

    def has_sign_of(self, kind: ClaimKind, namespace: str | None, name: str) -> bool:
        """Whether the configuration lists this claim or template, or a file that could not be read has its name."""
        return self._external_claims[kind].include(namespace, name) or self._unread.mention_beside_a_claim(name)

    def may_define_class(self, name: str) -> bool:
        """Whether a class of this name may exist, though no definition of it is in view."""
        if any(fnmatchcase(name, pattern) for pattern in self._external_classes):
            return True
        if self._has_unknown_kind(name) or self._definitions.class_names.any_could_become(name):
            return True
        return self._unread.mention_beside_a_class(name)

    def may_use(self, bundle: Bundle, claim: Claim) -> bool:
        """Whether a pod may name this claim of `bundle`, though no reference to it is in view."""
        if bundle.doubt.has_any(Doubt.UNSEEN_OBJECTS):
            return True
        if claim.doubt.has_any(Doubt.UNKNOWN_NAME) and self._may_name_unknown(bundle, claim.name):
            return True
        if claim.name in self._strings_in_doubt:
            return True
        if self._is_seen_by_unknown_refs(bundle) or self._is_seen_by_unknown_pod(bundle, claim):
            return True
        if self._all_unknown_references.any_could_become(claim.name):
            return True
        return self.unread_for(bundle).mention(claim.name) or self._patches_of_incomplete_builds.mention(claim.name)

    def may_hide_findings(self, path: str) -> bool:
        """Whether a file could get a finding once its placeholders are filled in."""
        return path in self._files_with_unknowns

    def _may_name_unknown(self, bundle: Bundle, pattern: str) -> bool:
        """Whether some reference could lead to a name with a placeholder. Only in a release can that be ruled out."""
        if not bundle.renders or not has_literal_part(pattern):
            return True
        if self._unknown_references.get(bundle):
            return True
        return self._known_references.has_match_for(pattern)

    def _is_seen_by_unknown_refs(self, bundle: Bundle) -> bool:
        others = self._bundles_with_unknown_refs
        return bundle in others or any(other.could_join(bundle) for other in others)

    def _is_seen_by_unknown_pod(self, bundle: Bundle, claim: Claim) -> bool:
        """Whether the part of a pod that is not in view, such as its runtime, could name the claim."""
        for other, namespace in self._places_of_unknown_pods:
            if same_namespace(namespace, claim.namespace) and (other is bundle or other.could_join(bundle)):
                return True
        return False

    @cached_property
    def _places_of_unknown_pods(self) -> set[tuple[Bundle, str | None]]:
        return {
            (contents.bundle, workload.namespace)
            for contents in self._all_contents
            for workload in contents.workloads
            if workload.gap and workload.gap.kind is not SkipKind.NO_USER_IN_VIEW
        }

    @cached_property
    def _unread_sources(self) -> list[Source]:
        return [*self._unread_files, *_manifests_in_strings(self._all_contents)]

    @cached_property
    def _unread(self) -> UnreadFiles:
        return UnreadFiles(self._unread_sources)

    @cached_property
    def _unread_outside_rendered_charts(self) -> UnreadFiles:
        renders = [render for contents in self._all_contents for render in contents.bundle.renders]
        charts = {render.chart.folder: render.chart for render in renders if render.output is not None}
        paths = {file.path for chart in charts.values() for file in chart.files.values()}
        return UnreadFiles([source for source in self._unread_sources if source.path not in paths])

    @cached_property
    def _patches_of_incomplete_builds(self) -> UnreadFiles:
        """Such a patch may add a reference to a pod that is out of view."""
        sources = []
        for contents in self._all_contents:
            bundle = contents.bundle
            if bundle.doubt.has_any(Doubt.UNSEEN_OBJECTS):
                sources += [bundle.documents[path].source for path in bundle.files_without_objects]
        return UnreadFiles(sources)

    def _has_unknown_kind(self, name: str) -> bool:
        """Whether an object that could be of any DRA kind has this name."""
        return self._names_of_unknown_kinds.any_could_become(name)

    def _could_be_named(self, bundle: Bundle, kind: ClaimKind, namespace: str | None, name: str) -> bool:
        """Whether a claim whose name has a placeholder could get this name."""
        patterns = self._definitions.claim_patterns.that_could_become(name)
        if nearby := self._claim_patterns_by_folder.get(bundle.folder):
            patterns = chain(nearby.that_could_become(name), patterns)
        for pattern in patterns:
            claims = self._definitions.namesakes_with_placeholder(pattern)
            fitting = claims.fitting(kind, namespace) & claims.bundles.visible_from(bundle)
            # A name that is nothing but a placeholder would excuse every reference, so it counts only nearby.
            if not has_literal_part(pattern):
                fitting &= claims.bundles.in_folder(bundle.folder)
            if fitting:
                return True
        return False

    @cached_property
    def _claim_patterns_by_folder(self) -> dict[str, Patterns]:
        by_folder: defaultdict[str, list[str]] = defaultdict(list)
        for pattern, definitions in self._definitions.claims_with_unknown_names.items():
            for definition in definitions:
                by_folder[definition.bundle.folder].append(pattern)
        return {folder: Patterns(patterns) for folder, patterns in by_folder.items()}

    @cached_property
    def _files_with_unknowns(self) -> set[str]:
        manifests = []
        values = []
        for contents in self._all_contents:
            manifests += contents.unknown_kinds
            manifests += [claim.manifest for claim in contents.claims if claim.doubt.has_any(_HIDES_FINDINGS)]
            for workload in contents.workloads:
                if workload.doubt.has_any(_HIDES_FINDINGS) or any(
                    ref.node.holds_unknown() for ref in workload.claim_refs
                ):
                    manifests.append(workload.manifest)
                    values += [workload.spec, *(ref.node for ref in workload.claim_refs)]
        return {node.source.path for node in [*values, *(manifest.node for manifest in manifests)]}

    @cached_property
    def _names_of_unknown_kinds(self) -> Patterns:
        return Patterns(manifest.name for contents in self._all_contents for manifest in contents.unknown_kinds)

    @cached_property
    def _bundles_with_unknown_refs(self) -> set[Bundle]:
        return {
            contents.bundle
            for contents in self._all_contents
            if any(workload.doubt.has_any(Doubt.UNKNOWN_CLAIM_REFS) for workload in contents.workloads)
        }

    @cached_property
    def _unknown_references(self) -> dict[Bundle, set[str]]:
        """The names with placeholders by which the pods of each bundle refer to claims, and that lead to none."""
        patterns: defaultdict[Bundle, set[str]] = defaultdict(set)
        for contents in self._all_contents:
            for workload in contents.workloads:
                for ref in workload.claim_refs:
                    name = ref.target.written
                    if ref.target.is_unknown and not self._definitions.is_in_release(contents.bundle, name):
                        patterns[contents.bundle].add(name)
        return patterns

    @cached_property
    def _all_unknown_references(self) -> Patterns:
        return Patterns(chain.from_iterable(self._unknown_references.values()))

    @cached_property
    def _known_references(self) -> KnownNames:
        workloads = [workload for contents in self._all_contents for workload in contents.workloads]
        return KnownNames({ref.target.text for workload in workloads for ref in workload.claim_refs if ref.target.text})

    @cached_property
    def _strings_in_doubt(self) -> set[str]:
        """Every string of an invalid pod, a dropped key or an unknown layout. Any of them may be a reference."""
        roots = []
        for contents in self._all_contents:
            for pod in contents.workloads:
                if pod.doubt.has_any(Doubt.INVALID):
                    roots += [pod.manifest.node, pod.spec]  # The spec may be in a values file.
            roots += [dropped_key.duplicate.dropped for dropped_key in contents.dropped_keys]
            roots += _specs_of_unknown_layout(contents)
            for item in contents.operator_objects:  # Its description may be older than the operator.
                roots += [node for key, node in item.manifest.node.walk() if key in KIND_BY_REFERENCE_FIELD]
            for manifest in contents.unknown_objects:
                roots += [node for _, node in possible_claim_names(manifest.node.get("spec"))]
        return {node.written for root in roots for node in root.descendants()}


def _manifests_in_strings(all_contents: Sequence[Contents]) -> Iterator[Source]:
    """An operator may apply such text, as Argo Workflows does in a `resource` step."""
    for contents in all_contents:
        for item in contents.operator_objects:
            yield from item.manifests_in_strings


def _specs_of_unknown_layout(contents: Contents) -> Iterator[YamlNode]:
    """The custom resources that have a field about claims, though no pod in them names one."""
    with_pods = {workload.manifest.node for workload in contents.workloads if workload.claim_refs}
    for manifest in contents.manifests:
        spec = manifest.node.get("spec")
        if manifest.node not in with_pods and any(key.startswith("resourceClaim") for key, _ in spec.walk()):
            yield spec
