"""A pod asks for the same kind of device by claim and by device plugin."""

from collections.abc import Iterator

from dralint.model.world import View
from dralint.problems import Fix, Problem, Related, remove_limit
from dralint.words import quote


def check(view: View) -> Iterator[Problem]:
    for workload in view.workloads:
        for container, limit in workload.limits if workload.entries else ():
            legacy = view.world.drivers.legacy(limit.resource)
            if legacy is None or limit.amount is None:
                continue
            link = next(
                (each for each in view.links_of(workload) if legacy.profile in view.profiles_taking(each)), None
            )
            if link is None:
                continue
            attached = any(user is container for user in workload.users_of(link.entry))
            cure = "" if attached else f" and let {container.title} use the claim"
            yield Problem(
                "double-request",
                limit.node.entry_span,
                f"the pod asks for {limit.resource} as well as claim {quote(link.entry.name)}, so it gets both",
                f"remove {limit.resource}{cure}; CPU and memory limits stay",
                workload.manifest,
                (Related(link.entry.reference.span, f"this already gets a device of {legacy.profile.driver}"),),
                Fix(f"remove {limit.resource}", remove_limit(container.node, limit.resource)) if attached else None,
            )
