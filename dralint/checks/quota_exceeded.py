"""A ResourceQuota allows fewer devices than a namespace's workloads ask for."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.device_counts import Charge, NamespaceWorkloads, count_devices, workloads_in_namespace
from dralint.analysis.quotas import CLAIM_COUNT, classes_counted, quotas_of
from dralint.catalog import load_rule
from dralint.doubt import Doubt
from dralint.kube import quantity
from dralint.model.claims import MAX_DEVICES_PER_CLAIM
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView
from dralint.problems import Problem, Related, Size
from dralint.source.manifest import Manifest
from dralint.words import join_words, quote

RULE = load_rule("quota-exceeded")


class _Excess(NamedTuple):
    """The first reference with which the namespace, or one workload, goes over a limit."""

    user: ResolvedRef
    asker: str
    total: int


def check(view: BundleView) -> Iterator[Problem]:
    if not view.project.definitions.others("ResourceQuota").items and not view.cluster.inventory.has("ResourceQuota"):
        return
    namespaces = [workload.charged_namespace for workload in view.workloads(despite=Doubt.ANY) if workload.claim_refs]
    for namespace in dict.fromkeys(namespaces):
        for quota in quotas_of(view, namespace):
            for key in quota.node.at("spec", "hard").fields:
                if key == CLAIM_COUNT or classes_counted(view, key):
                    yield from _check_limit(view, quota, key, workloads_in_namespace(view, namespace))


def _check_limit(view: BundleView, quota: Manifest, key: str, workloads: NamespaceWorkloads) -> Iterator[Problem]:
    limit = quota.node.at("spec", "hard", key)
    allowed = quantity.from_value(limit.value)
    if allowed is None:
        return
    classes = classes_counted(view, key)
    excesses = view.project.cache.get((workloads, classes, allowed), lambda: _excesses(workloads, classes, allowed))
    counted = f"devices of class {join_words(sorted(classes))}" if classes else "claims"
    for user, asker, total in excesses:
        if user.bundle is view.bundle:
            yield Problem(
                RULE,
                user.ref.target.span,
                f"ResourceQuota {quote(quota.name)} allows {allowed} {counted}, and {asker} asks for {total}",
                manifest=user.workload.manifest,
                help=f"ask for fewer, or raise the quota; allocationMode All counts as {MAX_DEVICES_PER_CLAIM}",
                related=(Related(limit.entry_span, "the quota"),),
                sizes=(Size(key, total),),
            )


def _excesses(workloads: NamespaceWorkloads, classes: frozenset[str], allowed: quantity.Amount) -> list[_Excess]:
    """What runs in turn is not added to the rest, but each such workload must fit by itself."""
    groups = [("the namespace", workloads.lasting_charges)]
    groups += [(f"{charges[0].user.workload.title} alone", charges) for charges in workloads.charges_in_turn]
    excesses = []
    for asker, charges in groups:
        if user := _first_over_limit(charges, classes, allowed):
            excesses.append(_Excess(user, asker, sum(_cost(charge, classes) for charge in charges)))
    return excesses


def _first_over_limit(charges: list[Charge], classes: frozenset[str], allowed: quantity.Amount) -> ResolvedRef | None:
    total = 0
    for charge in charges:
        cost = _cost(charge, classes)
        total += cost
        if cost and total > allowed:
            return charge.user
    return None


def _cost(charge: Charge, classes: frozenset[str]) -> int:
    """Without classes, it is the claims that are counted."""
    if not classes:
        return charge.copies
    return charge.copies * count_devices(charge.user.claim, lambda option: option.class_name in classes)
