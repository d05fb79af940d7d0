"""A pod gets a device that none of its containers asks for."""

from collections.abc import Iterator

from dralint.analysis.claim_requests import requests_where
from dralint.catalog import load_rule
from dralint.doubt import Doubt, all_but
from dralint.edits import add_to_list
from dralint.model.claims import Claim, OpaqueConfig, RequestOption
from dralint.model.pods.workloads import PodClaimRef, PodLayout, Workload
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem
from dralint.words import quote

RULE = load_rule("unattached-claim")

_TOLERATED = all_but(Doubt.UNKNOWN_USES | Doubt.PART_OF_POD | Doubt.DUPLICATE_KEY)


def check(view: BundleView) -> Iterator[Problem]:
    known_workloads = view.workloads(despite=_TOLERATED)
    known_set = set(known_workloads)
    for workload in known_workloads:
        pods = _pods_with_same_refs(view, workload)
        if workload is not pods[0] or not known_set.issuperset(pods):
            continue
        if any(pod.undeclared_uses for pod in pods):
            continue  # That is undeclared-claim, and it is probably a typo for this claim.
        for user in view.resolved_refs(workload, despite=Doubt.ANY):
            is_used = any(pod.containers_using(user.ref) for pod in pods)
            if not is_used and _needs_a_container(view, user.claim):
                yield _problem(view, workload, user.ref, is_shared_default=len(pods) > 1)


def _pods_with_same_refs(view: BundleView, workload: Workload) -> list[Workload]:
    """In chart values, several controllers can get one default list. One of them using a claim is enough."""
    defaults = workload.inherits_refs_from
    if defaults is None:
        return [workload]
    return [other for other in view.workloads(despite=Doubt.ANY) if other.inherits_refs_from is defaults]


def _needs_a_container(view: BundleView, claim: Claim) -> bool:
    """Whether some request does. A network device, for one, serves the whole pod."""
    return bool(requests_where(claim, lambda option: _option_needs_a_container(view, claim, option)))


def _option_needs_a_container(view: BundleView, claim: Claim, option: RequestOption) -> bool:
    profile = view.profile(option)
    if profile is None:
        return False
    if profile.needs_container:
        return True
    if not profile.needs_container_with or not claim.has_known_configs:
        return False
    configs = [config for config in _configs_for(view, claim, option) if config.driver.value == profile.driver]
    return any(_last_value(configs, name) == value for name, value in profile.needs_container_with.items())


def _configs_for(view: BundleView, claim: Claim, option: RequestOption) -> Iterator[OpaqueConfig]:
    """Those of the class come first, since the claim's override them."""
    device_class = view.device_class(option.class_name)
    if device_class and device_class.has_known_configs:
        yield from device_class.configs
    for config in claim.configs:
        if option.is_among([request.written for request in config.requests]):
            yield config


def _last_value(configs: list[OpaqueConfig], parameter: str) -> object:
    """An empty value overrides nothing."""
    for config in reversed(configs):
        if value := config.parameters.get(parameter).value:
            return value
    return None


def _problem(view: BundleView, workload: Workload, ref: PodClaimRef, *, is_shared_default: bool) -> Problem:
    main_containers = [container for container in workload.containers if not container.is_init]
    container_title = "the container that needs it"
    fix = None
    if len(main_containers) == 1:
        (container,) = main_containers
        container_title = container.title
        parts = view.project.operator_parts
        is_written_elsewhere = parts is not None and parts.is_written_elsewhere(workload.manifest, container.node)
        if workload.layout is PodLayout.POD_SPEC and not is_shared_default and not is_written_elsewhere:
            edit = add_to_list(container.node, ("resources", "claims"), {"name": ref.name})
            fix = Fix(f"attach it to {container.title}", (edit,))
    return Problem(
        RULE,
        ref.name_node.span,
        f"no container uses claim {quote(ref.name)}, so its device is allocated but no container gets it",
        manifest=workload.manifest,
        help=f"add resources: {{claims: [{{name: {ref.name}}}]}} to {container_title}",
        fix=fix,
    )
