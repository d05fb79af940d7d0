"""Why the KAI Scheduler would never place a pod."""

from collections.abc import Iterator

from dralint.analysis.device_counts import count_devices
from dralint.catalog import load_rule
from dralint.doubt import Doubt, all_but
from dralint.kube import quantity
from dralint.model.claims import Claim, ClaimKind, RequestOption
from dralint.model.pods.queue_labels import KAI_LABEL, kai_label
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import ResolvedRef
from dralint.model.stack.installs import KaiScheduler
from dralint.model.stack.lookup import installs_in_cluster, queue_object
from dralint.model.stack.versions import MinorVersion, minor_version
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.words import count, quote

_RULE = load_rule("queue-refuses-claim")
_CHECKS_CLAIMS_SINCE = MinorVersion(0, 13)


def refusals(view: BundleView, workload: Workload) -> Iterator[Problem]:
    if not all(map(_is_as_dralint_knows_it, installs_in_cluster(view, KaiScheduler))):
        return
    queue_name = kai_label(workload).text
    users = view.resolved_refs(workload, despite=all_but(Doubt.UNKNOWN_SPEC))
    users = [user for user in users if _gpus_in(user.claim)]
    for user in users:
        if user.claim.kind is ClaimKind.CLAIM:
            yield from _check_label(user, queue_name)
    if users and queue_name:
        yield from _check_limit(view, users, queue_name)


def _is_as_dralint_knows_it(scheduler: KaiScheduler) -> bool:
    version = minor_version(scheduler.version)
    return scheduler.queue_label.value in (None, KAI_LABEL) and (version is None or version >= _CHECKS_CLAIMS_SINCE)


def _gpus_in(claim: Claim) -> int:
    """KAI goes by the name of the class, and passes over `firstAvailable`."""

    def is_counted(option: RequestOption) -> bool:
        return option.name == option.request and "gpu" in (option.class_name or "").lower()

    return count_devices(claim, is_counted)


def _check_label(user: ResolvedRef, queue_name: str | None) -> Iterator[Problem]:
    manifest = user.claim.manifest
    label = manifest.node.get("metadata").get_or_unknown("labels").get_or_unknown(KAI_LABEL)
    if label.is_unknown or user.claim.is_generated:
        return
    if not label.written:
        message = f"KAI schedules no pod whose named GPU claim lacks the label {KAI_LABEL}"
        related = Related(user.claim.name_node.span, "this claim has no such label")
    elif queue_name and label.written != queue_name:
        message = f"the pod is in KAI's queue {quote(queue_name)}, and its claim in {quote(label.written)}"
        related = Related(label.span, "the claim's queue")
    else:
        return
    yield Problem(
        _RULE,
        user.ref.target.span,
        message,
        manifest=user.workload.manifest,
        help=f"label the claim with {KAI_LABEL}: {queue_name or 'QUEUE'}, or use a template",
        related=(related,),
    )


def _check_limit(view: BundleView, users: list[ResolvedRef], queue_name: str) -> Iterator[Problem]:
    """Which pods make a gang depends on KAI's settings, so only a single pod is held against the limit."""
    queue = queue_object(view, "Queue", queue_name)
    if queue is None or any(option.count is None for user in users for option in user.claim.options):
        return
    node = queue.node.at("spec", "resources", "gpu", "limit")
    limit = quantity.from_value(node.value)
    asked = sum(_gpus_in(user.claim) for user in users)
    if limit is not None and 0 <= limit < asked:
        yield Problem(
            _RULE,
            users[0].ref.target.span,
            f"each pod needs {count(asked, 'GPU')}, and KAI's {queue.title} never gives more than {node.value}",
            manifest=users[0].workload.manifest,
            help="ask for fewer, or raise the queue's limit",
            related=(Related(node.entry_span, "the limit"),),
        )
