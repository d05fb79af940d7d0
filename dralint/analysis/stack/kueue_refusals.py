"""Why Kueue would never admit a workload."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.device_counts import count_devices
from dralint.analysis.stack.gangs import GangMember, gangs_in
from dralint.analysis.stack.related import related_setting
from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt, all_but
from dralint.model.claims import ClaimKind, RequestOption
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import LinkStatus, ResolvedRef
from dralint.model.stack import kueue
from dralint.model.stack.installs import Kueue, KueueConfiguration
from dralint.model.stack.kueue import ClaimHandling
from dralint.model.stack.lookup import installs_in_cluster
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.source.manifest import Manifest
from dralint.source.text import Span
from dralint.words import closest, count, quote

_RULE = load_rule("queue-refuses-claim")


class _Demand(NamedTuple):
    """What one pod set needs of one resource, and its first reference that asks for it."""

    user: ResolvedRef
    devices: int


def refusals(view: BundleView, workloads: list[Workload], queue_name: str | None) -> Iterator[Problem]:
    """`workloads` are those of one object that go to one LocalQueue. Its name is None if that is unknown."""
    handling = view.project.cache.get(("Kueue's handling of claims", view), lambda: kueue.claim_handling(view))
    if handling is ClaimHandling.REFUSES:
        yield _gate_is_off(workloads[0])
    if handling is not ClaimHandling.COUNTS:
        return

    unsupported = [problem for workload in workloads for problem in _unsupported(view, workload)]
    yield from unsupported
    configuration = kueue.known_configuration(view)
    if configuration is None:
        return
    queue = None
    if queue_name:
        queue = kueue.cluster_queue_of(view, queue_name, workloads[0].namespace)
    accounting = _Accounting(view, configuration)
    uncounted = [problem for workload in workloads for problem in accounting.uncounted_classes(workload, queue)]
    yield from uncounted
    if queue and not unsupported and not uncounted:
        for gang in gangs_in(workloads):
            yield from accounting.over_quota(gang, queue)


def _gate_is_off(workload: Workload) -> Problem:
    return Problem(
        _RULE,
        workload.claim_refs[0].node.head_span,
        f"Kueue admits no workload with a claim while its feature gate {kueue.DRA_GATE} is off",
        manifest=workload.manifest,
        help="switch the gate on",
    )


def _unsupported(view: BundleView, workload: Workload) -> Iterator[Problem]:
    """What Kueue refuses with any configuration."""
    for link in view.links_of(workload):
        if link.ref.kind is ClaimKind.CLAIM and link.status is not LinkStatus.WRONG_KIND:
            yield Problem(
                _RULE,
                link.ref.target.span,
                "Kueue admits no workload that names a ResourceClaim",
                manifest=workload.manifest,
                help="make it a ResourceClaimTemplate, named with resourceClaimTemplateName",
            )
    for user in _template_users(view, workload):
        for request in user.claim.requests:
            option = request.options[0]
            if (alternatives := request.node.get("firstAvailable")).items:
                message = "Kueue admits no workload whose claim has firstAvailable"
                yield _in_template(user, alternatives.key_span, message, help="ask for one class, with exactly")
            elif option.mode_node.value == "All" and _takes_quota(option):
                message = "Kueue admits no workload whose claim has allocationMode All"
                yield _in_template(user, option.mode_node.span, message, help="ask for a count")


def _template_users(view: BundleView, workload: Workload) -> list[ResolvedRef]:
    users = view.resolved_refs(workload, despite=all_but(Doubt.UNKNOWN_SPEC))
    return [user for user in users if user.claim.kind is ClaimKind.TEMPLATE]


def _takes_quota(option: RequestOption) -> bool:
    return not option.admin_access and not option.admin_node.is_unknown


def _in_template(
    user: ResolvedRef,
    span: Span,
    message: str,
    *,
    help: str,
    related: tuple[Related, ...] = (),
    severity: Severity | None = None,
) -> Problem:
    """One template may be used by many queued workloads, and is one mistake. One of an inventory has no place."""
    manifest = user.claim.manifest
    if user.claim.is_from_inventory:
        span = user.ref.target.span
        manifest = user.workload.manifest
    elif not user.claim.is_private:
        related = (Related(user.ref.target.span, "a queued workload uses it"), *related)
    return Problem(_RULE, span, message, manifest=manifest, help=help, related=related, severity=severity)


class _Accounting:
    """Counts devices as Kueue does, under the names that its configuration gives to classes."""

    def __init__(self, view: BundleView, configuration: KueueConfiguration) -> None:
        self._view = view
        self._configuration = configuration
        self._mappings = kueue.class_mappings(configuration)

    def uncounted_classes(self, workload: Workload, queue: Manifest | None) -> Iterator[Problem]:
        for user in _template_users(self._view, workload):
            for request in user.claim.requests:
                option, *alternatives = request.options
                if alternatives or not option.class_name or not _takes_quota(option):
                    continue
                if option.class_name not in self._mappings:
                    yield from self._unmapped(user, option)
                elif queue:
                    yield from self._uncovered(user, option, queue)

    def _unmapped(self, user: ResolvedRef, option: RequestOption) -> Iterator[Problem]:
        view = self._view
        name = option.class_node.written
        similar = closest(name, self._mappings)
        is_real = name in view.project.drivers.by_class or view.device_class(name) is not None
        if similar and not is_real and (similar in view.project.drivers.by_class or view.device_class(similar)):
            return  # The request has a typo, which is unknown-device-class.
        help = "add it to resources.deviceClassMappings in Kueue's configuration"
        mappings = self._configuration.settings.at("resources", "deviceClassMappings")
        # An older release has no mappings, and passes over claims.
        may_be_old = not self._mappings and not installs_in_cluster(view, Kueue)
        yield _in_template(
            user,
            option.class_node.span,
            f"Kueue does not map the class {quote(name)}, so it admits no workload that asks for it",
            help=f"{help}, which has {quote(similar)}" if similar else help,
            related=related_setting(self._configuration, mappings, "Kueue is configured here"),
            severity=Severity.WARNING if may_be_old else None,
        )

    def _uncovered(self, user: ResolvedRef, option: RequestOption, queue: Manifest) -> Iterator[Problem]:
        resource = self._mappings[option.class_node.written].name.written
        covered = kueue.covered_resources(queue)
        if resource in covered or not kueue.is_held_to_quota(self._configuration, resource):
            return
        if kueue.ignores_uncovered_resources(self._configuration):
            return
        help = "add it to the queue's coveredResources, with a quota"
        similar = closest(resource, covered)
        yield _in_template(
            user,
            option.class_node.span,
            f"Kueue counts this class as {resource}, which {queue.title} does not cover",
            help=f"{help}; it has {quote(similar)}" if similar else help,
            related=(Related(queue.name_node.span, "the queue"),),
        )

    def over_quota(self, gang: list[GangMember], queue: Manifest) -> Iterator[Problem]:
        resources = {mapping.name.written for mapping in self._mappings.values()}
        for resource in sorted(resources):
            if kueue.is_held_to_quota(self._configuration, resource):
                yield from self._check_limit(gang, queue, resource)

    def _check_limit(self, gang: list[GangMember], queue: Manifest, resource: str) -> Iterator[Problem]:
        demands = [demand for member in gang if (demand := self._demand_of(member, resource))]
        limits = kueue.limits_of(self._view, queue, resource) if demands else None
        if limits is None:
            return
        largest = max(demands, key=lambda demand: demand.devices)
        amounts = [limit.amount for limit in limits]
        asked = sum(demand.devices for demand in demands)
        available = sum(amounts)
        if asked <= available:  # The flavors have enough together, but a pod set gets all its devices from one.
            asked = largest.devices
            available = max(amounts)
        if asked <= available:
            return
        user = largest.user
        yield Problem(
            _RULE,
            user.ref.target.span,
            f"{user.workload.manifest.title} needs {count(asked, 'device')} at once, "
            f"and {queue.title} can never give it more than {available}",
            manifest=user.workload.manifest,
            help=f"ask for fewer, or raise the queue's quota for {resource}",
            related=tuple(Related(limit.node.entry_span, "the quota") for limit in limits),
            severity=Severity.WARNING if any(limit.rests_on_cohort for limit in limits) else None,
        )

    def _demand_of(self, member: GangMember, resource: str) -> _Demand | None:
        def is_counted(option: RequestOption) -> bool:
            mapping = self._mappings.get(option.class_node.written)
            if mapping is None or not mapping.counts_devices or mapping.name.value != resource:
                return False
            return _takes_quota(option) and option.count is not None

        demands = []
        for user in _template_users(self._view, member.workload):
            if devices := member.pods * count_devices(user.claim, is_counted):
                demands.append(_Demand(user, devices))
        if not demands:
            return None
        return _Demand(demands[0].user, sum(demand.devices for demand in demands))
