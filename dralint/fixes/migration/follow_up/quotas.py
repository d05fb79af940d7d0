"""Gives each quota on a legacy name a key for the class, since the old key does not count claims."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.device_counts import workloads_in_namespace
from dralint.analysis.quotas import CLAIM_COUNT, DEVICES_SUFFIX, REQUESTS_PREFIX, has_scope
from dralint.edits import AddBelow, Data, Edit
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.fixes.migration.discovery.parts import WorkloadBuild, patch_with
from dralint.fixes.migration.discovery.patch_limits import pointer_steps, text_of
from dralint.fixes.migration.follow_up.quota_search import QUOTA, OuterQuotas, quotas_over
from dralint.fixes.migration.new_claims import LegacyLimit
from dralint.fixes.migration.notices import Notice, notice_at
from dralint.fixes.reasons import Declined, Reason, ReasonKind, because
from dralint.fixes.workspace import Batch
from dralint.kube import quantity
from dralint.kube.json_pointer import json_pointer
from dralint.model.clusters.inventory import as_manifest
from dralint.model.pods.queue_labels import waits_for_its_turn
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import SpanId
from dralint.words import join_words


class _QuotaAndClass(NamedTuple):
    """One written quota, and a class to which converted pods in its namespace go."""

    quota: SpanId
    class_name: str


class _QuotaUse(NamedTuple):
    """One build of that quota, and what is converted in its namespace."""

    quota: Manifest
    view: BundleView
    resources: set[str]
    """The legacy names that are converted."""


class QuotaUpdater:
    """Adds the keys to a batch, and says what it could not do."""

    def __init__(self, project: Project, model: ProjectModel, batch: Batch, outer_quotas: OuterQuotas) -> None:
        self._project = project
        self._outer_quotas = outer_quotas
        self._model = model
        self._batch = batch
        self.notices: list[Notice] = []
        self._builds_of_quota: dict[SpanId, list[Manifest]] = {}
        for quota in model.definitions.others(QUOTA).items:
            self._builds_of_quota.setdefault(_place_of(quota), []).append(quota)

    def update_for(self, builds: list[WorkloadBuild]) -> None:
        uses: dict[_QuotaAndClass, _QuotaUse] = {}
        totals: Counter[tuple[Manifest, str]] = Counter()
        for build in builds:
            self._note_quotas_out_of_reach(build)
            for quota in quotas_over(build.view, build.workload):
                self._note_claim_count(quota)
                for legacy in build.limits:
                    subject = _QuotaAndClass(_place_of(quota), legacy.replacement.class_name or "")
                    uses.setdefault(subject, _QuotaUse(quota, build.view, set())).resources.add(legacy.limit.resource)
                    totals[quota, REQUESTS_PREFIX + legacy.limit.resource] += _lasting_devices(build, legacy, quota)
        for subject, use in uses.items():
            self._update(subject, use)
        for (quota, key), total in totals.items():
            allowed = quantity.from_value(_hard(quota).get(key).value)
            if allowed is not None and total > allowed and not has_scope(quota):
                self._note(quota, key, because(ReasonKind.QUOTA_WAS_FULL, total=str(total), old=key))

    def _update(self, subject: _QuotaAndClass, use: _QuotaUse) -> None:
        builds = self._builds_of_quota[subject.quota]
        old_keys = self._keys_for_class(builds, subject.class_name)
        converted_keys = {REQUESTS_PREFIX + resource for resource in use.resources}
        capped_keys = [key for key in old_keys if key in converted_keys]
        if not capped_keys:
            return
        old_key = capped_keys[0]
        new_key = subject.class_name + DEVICES_SUFFIX
        with_old_key = [quota for quota in (use.quota, *builds) if old_key in _hard(quota).fields]
        quota, *_ = _without_key(with_old_key, new_key) or with_old_key
        kind = self._obstacle(quota, old_key, new_key, is_all_capped=len(capped_keys) == len(converted_keys))
        if kind is None:
            kind = self._add_key(builds, old_keys, new_key)
        if kind is ReasonKind.QUOTA_HAS_TWO_KEYS and _has_claims_of(subject.class_name, quota.namespace, use.view):
            kind = ReasonKind.QUOTA_COUNTS_MORE
        self._note(quota, old_key, because(kind, old=join_words(old_keys), new=new_key))
        self._note_other_values(with_old_key, old_keys, old_key, new_key)

    def _note_other_values(self, builds: list[Manifest], old_keys: list[str], old_key: str, new_key: str) -> None:
        """An overlay may have patched only the old key."""
        reason = because(ReasonKind.QUOTA_HAS_OTHER_VALUE, old=join_words(old_keys), new=new_key)
        for quota in builds:
            if _has_other_value(quota, old_key, new_key):
                self._note(quota, old_key, reason)

    def _keys_for_class(self, builds: list[Manifest], class_name: str) -> list[str]:
        """The legacy keys, in any build of a quota, for which the class takes over."""
        keys = dict.fromkeys(key for quota in builds for key in _hard(quota).fields)
        return [key for key in keys if self._class_counted_by(key) == class_name]

    def _class_counted_by(self, key: str) -> str | None:
        """The class that takes the place of a legacy key."""
        legacy = self._model.drivers.legacy(key.removeprefix(REQUESTS_PREFIX))
        return legacy.class_name if legacy and key.startswith(REQUESTS_PREFIX) else None

    def _obstacle(self, quota: Manifest, old_key: str, new_key: str, *, is_all_capped: bool) -> ReasonKind | None:
        if has_scope(quota):
            return ReasonKind.QUOTA_HAS_SCOPE
        if _hard(quota).get(new_key).present:
            if _has_other_value(quota, old_key, new_key):
                return ReasonKind.QUOTA_HAS_OTHER_VALUE
            return ReasonKind.QUOTA_HAS_TWO_KEYS
        return None if is_all_capped else ReasonKind.QUOTA_FOR_PART_OF_CLASS

    def _add_key(self, builds: list[Manifest], old_keys: list[str], new_key: str) -> ReasonKind:
        """Every layer that sets the old key gets the new one too, so that each overlay keeps its own value."""
        try:
            if len(old_keys) > 1:
                edits = [self._sum_of(builds, old_keys, new_key)]
            else:
                lacking = _without_key(builds, new_key)
                edits = [edit for quota in lacking for edit in self._copy_key(quota, old_keys[0], new_key)]
            if not edits or any(self._project.is_excluded(edit.node.source.path) for edit in edits):
                return ReasonKind.QUOTA_NOT_EDITED
            self._batch.apply(edits)
        except Declined:
            return ReasonKind.QUOTA_NOT_EDITED
        return ReasonKind.QUOTA_IS_SUM if len(old_keys) > 1 else ReasonKind.QUOTA_HAS_TWO_KEYS

    def _sum_of(self, builds: list[Manifest], old_keys: list[str], new_key: str) -> Edit:
        hard = self._batch.written(_hard(builds[0]))
        amounts = [quantity.from_value(hard.get(key).value) for key in old_keys]
        if None in amounts or any(_hard(quota).plain() != hard.plain() for quota in builds):
            raise Declined(ReasonKind.CHANGED_BY_BUILD)
        return AddBelow(hard, (), {new_key: str(sum(int(amount or 0) for amount in amounts))})

    def _copy_key(self, quota: Manifest, old_key: str, new_key: str) -> Iterator[Edit]:
        value = _hard(quota).get(old_key)
        if quota.node.source.written_node(quota.node, with_key=True) is not quota.node:
            yield from self._copy_key_in_values(value, old_key, new_key)
            return
        texts = [self._batch.written(quota.node.get("spec"))]
        texts += [text_of(patch, self._batch) for patch in quota.patches if _may_name(patch.text.text, old_key)]
        for text in texts:
            yield from _copy_key_in_text(text, old_key, new_key)
        if value.present and not patch_with(value, quota.patches) and value.source.path != texts[0].source.path:
            raise Declined(ReasonKind.CHANGED_BY_BUILD)  # A replacement has copied it from another object.

    def _copy_key_in_values(self, rendered: YamlNode, old_key: str, new_key: str) -> Iterator[Edit]:
        """For a chart that prints the whole mapping from its values."""
        written = rendered.source.written_node(rendered, with_key=True)
        if written is None:
            raise Declined(ReasonKind.NOT_WRITTEN_IN_FILE)
        *_, mapping, _ = self._batch.way_to(written.span)
        yield AddBelow(mapping, (), {new_key: mapping.get(old_key).plain()})

    def _note_claim_count(self, quota: Manifest) -> None:
        if CLAIM_COUNT in _hard(quota).fields:
            self._note(quota, CLAIM_COUNT, because(ReasonKind.QUOTA_COUNTS_CLAIMS))

    def _note_quotas_out_of_reach(self, build: WorkloadBuild) -> None:
        """Those of an outer project, and those of an inventory that no manifest defines."""
        namespace = build.workload.namespace
        outer = self._outer_quotas.around(self._project, namespace)
        in_files = {quota.name for quota in (*outer, *quotas_over(build.view, build.workload))}
        saved = map(as_manifest, build.view.cluster.inventory.in_namespace(QUOTA, namespace or ""))
        for quota in (*outer, *(quota for quota in saved if quota.name not in in_files)):
            for legacy in build.limits:
                old_key = REQUESTS_PREFIX + legacy.limit.resource
                new_key = f"{legacy.replacement.class_name}{DEVICES_SUFFIX}"
                if old_key not in _hard(quota).fields or new_key in _hard(quota).fields:
                    continue
                if quota in outer:
                    self._note(quota, old_key, because(ReasonKind.QUOTA_NOT_EDITED, old=old_key, new=new_key))
                else:
                    reason = because(ReasonKind.QUOTA_IN_CLUSTER, quota=quota.title, old=old_key, new=new_key)
                    self.notices.append(notice_at(legacy.limit.node.entry_span, reason, subject=build.workload.title))

    def update_without_pods(self, scope: Scope) -> None:
        """For the quotas in the scope that hold no legacy pod in view. Their pods may be in another repository."""
        done: set[SpanId] = set()
        for view in self._model.views:
            for workload in view.contents.workloads:
                if workload.limits:
                    done.update(map(_place_of, quotas_over(view, workload)))
        for view in self._model.views:
            for quota in view.contents.others.get(QUOTA, ()):
                place = _place_of(quota)
                if place not in done and place.path in scope and not self._project.is_excluded(place.path):
                    done.add(place)
                    self._update_without_pods(quota, view)

    def _update_without_pods(self, quota: Manifest, view: BundleView) -> None:
        """Where the namespace has claims already, the new key could stop them, and no conversion calls for it."""
        for class_name in dict.fromkeys(filter(None, map(self._class_counted_by, _hard(quota).fields))):
            old_keys = self._keys_for_class([quota], class_name)
            new_key = class_name + DEVICES_SUFFIX
            if new_key in _hard(quota).fields:
                continue
            if _has_claims_of(class_name, quota.namespace, view):
                self._note(quota, old_keys[0], because(ReasonKind.QUOTA_WITHOUT_POD, old=old_keys[0], new=new_key))
            else:
                resources = {key.removeprefix(REQUESTS_PREFIX) for key in old_keys}
                self._update(_QuotaAndClass(_place_of(quota), class_name), _QuotaUse(quota, view, resources))

    def _note(self, quota: Manifest, key: str, reason: Reason) -> None:
        self.notices.append(notice_at(_hard(quota).get(key).entry_span, reason, subject=quota.title))


def _hard(quota: Manifest) -> YamlNode:
    return quota.node.at("spec", "hard")


def _without_key(quotas: list[Manifest], key: str) -> list[Manifest]:
    return [quota for quota in quotas if key not in _hard(quota).fields]


def _copy_key_in_text(text: YamlNode, old_key: str, new_key: str) -> Iterator[Edit]:
    """`text` is a quota's spec, a strategic merge patch or a JSON patch."""
    for node in text.descendants():
        if old_key in node.fields and new_key not in node.fields:
            yield AddBelow(node, (), {new_key: node.get(old_key).plain()})
    for operation in text.items:
        if pointer_steps(operation) == ["spec", "hard", old_key]:
            yield AddBelow(text, (), [_same_operation(operation, new_key)])


def _has_other_value(quota: Manifest, old_key: str, new_key: str) -> bool:
    old, new = (_hard(quota).get(key) for key in (old_key, new_key))
    return new.present and quantity.from_value(old.value) != quantity.from_value(new.value)


def _lasting_devices(build: WorkloadBuild, legacy: LegacyLimit, quota: Manifest) -> int:
    """What `quota-exceeded` will charge to the quota for one limit."""
    workload = build.workload
    if legacy.container.is_init or workload.suspended or waits_for_its_turn(workload):
        return 0
    is_held = quota.namespace == workload.namespace and (quota.namespace or quota in build.view.contents.manifests)
    return workload.min_pods * (legacy.limit.amount or 0) if is_held else 0


def _place_of(quota: Manifest) -> SpanId:
    return quota.node.span.identity


def _may_name(text: str, key: str) -> bool:
    return key in text.replace("~1", "/")


def _same_operation(operation: YamlNode, key: str) -> Data:
    pointer = json_pointer(("spec", "hard", key))
    if operation.get("op").value in ("add", "replace"):
        return {"op": "add", "path": pointer, "value": operation.get("value").plain()}
    return {**operation.plain(), "path": pointer}


def _has_claims_of(class_name: str, namespace: str | None, view: BundleView) -> bool:
    charges = workloads_in_namespace(view, namespace).charges
    return any(option.class_name == class_name for charge in charges for option in charge.user.claim.options)
