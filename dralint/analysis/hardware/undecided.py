"""Lists, as skipped, the workloads and selectors about which the scheduler gave no answer."""

from collections.abc import Iterator

from dralint.analysis.hardware import resolve_option
from dralint.analysis.hardware.pending_workloads import pending_workloads
from dralint.cel.errors import Undecided
from dralint.doubt import Doubt
from dralint.model.view import BundleView
from dralint.scheduler.described import described_snapshots
from dralint.scheduler.explanation.messages import describe
from dralint.scheduler.reasons import Cause
from dralint.scheduler.snapshot import snapshot_of
from dralint.skips import Skip, SkipKind, skip_at
from dralint.words import join_words


def undecided_placements(view: BundleView) -> Iterator[Skip]:
    for pending in pending_workloads(view, [Cause.UNDECIDED]):
        workload = pending.workload
        cause = describe(pending.reason)
        yield skip_at(SkipKind.FIT_UNDECIDED, workload.manifest.name_node, workload=workload.title, cause=cause)
    yield from _undecided_selectors(view)
    yield from undescribed_names(view)


def undescribed_names(view: BundleView) -> Iterator[Skip]:
    for snapshot in described_snapshots(view.cluster):
        for claim in view.claims(despite=Doubt.ANY):
            for option in claim.options:
                is_of_class = option.class_name == snapshot.described_class.name
                if is_of_class and (names := list(snapshot.undescribed_names(option))):
                    yield skip_at(SkipKind.NOT_IN_HARDWARE, option.node, names=join_words(names))


def _undecided_selectors(view: BundleView) -> Iterator[Skip]:
    snapshot = snapshot_of(view.cluster)
    if snapshot is None:
        return
    for claim in view.claims(despite=Doubt.ANY):
        for option in claim.options:
            request = resolve_option(view, snapshot, option)
            if request is None:
                continue
            first_failure = next(iter(request.selector_results.failures.values()), None)
            if first_failure and isinstance(first_failure.error, Undecided):
                yield skip_at(SkipKind.SELECTOR_NOT_EVALUATED, option.node, cause=str(first_failure.error))
