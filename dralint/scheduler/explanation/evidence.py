"""What the cluster itself has said about a saved pod: in its conditions, its containers' states and its Events."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.kube.json_data import Json, as_dict, as_str, dicts_in, get_path
from dralint.model.clusters.inventory import Inventory, NamespacedName, namespaced_name

_MOST_STATEMENTS = 3
_EVENT_TIMES = (("series", "lastObservedTime"), ("lastTimestamp",), ("eventTime",), ("metadata", "creationTimestamp"))
"""The fields in which an Event may say when it last happened. Each component fills in others."""
_SCHEDULING_FAILURE = "FailedScheduling"
CLAIM_CREATION_FAILURE = "FailedResourceClaimCreation"


class Statement(NamedTuple):
    """One thing that the cluster said."""

    reason: str
    """A word such as `FailedScheduling`."""
    message: str


class Evidence:
    """The statements about the pods of one inventory."""

    def __init__(self, inventory: Inventory) -> None:
        self._warnings: dict[NamespacedName, list[Json]] = {}
        for event in sorted(inventory.of_kind("Event"), key=_time_of, reverse=True):
            subject = _subject_of(event)
            if event.get("type") != "Normal" and subject.get("kind") == "Pod":
                namespace = as_str(subject.get("namespace")) or namespaced_name(event).namespace
                self._warnings.setdefault(NamespacedName(namespace, as_str(subject.get("name"))), []).append(event)

    def about(self, pod: Json, *, waits_for_claim: bool) -> list[Statement]:
        """What holds now comes first, and then the newest Event of each reason.

        A failure to make a claim from a template precedes them all while the pod waits for one, and is over afterwards.
        """
        statements: dict[str, Statement] = {}
        for statement in (*_current_statements(pod), *self._from_events(pod)):
            if statement.message and all(statement.message != other.message for other in statements.values()):
                statements.setdefault(statement.reason, statement)
        creation_failure = statements.pop(CLAIM_CREATION_FAILURE, None)
        first = [creation_failure] if creation_failure and waits_for_claim else []
        return [*first, *statements.values()][:_MOST_STATEMENTS]

    def _from_events(self, pod: Json) -> Iterator[Statement]:
        uid = get_path(pod, "metadata", "uid")
        has_node = bool(get_path(pod, "spec", "nodeName"))
        for event in self._warnings.get(namespaced_name(pod), ()):
            is_about_a_namesake = uid and _subject_of(event).get("uid") not in (None, uid)
            is_over = has_node and event.get("reason") == _SCHEDULING_FAILURE
            if not is_about_a_namesake and not is_over:
                yield _statement(event)


def _current_statements(pod: Json) -> Iterator[Statement]:
    for condition in dicts_in(get_path(pod, "status", "conditions")):
        # The conditions about readiness only repeat that the pod does not run.
        if condition.get("type") == "PodScheduled" and condition.get("status") in ("False", False):
            yield _statement(condition)
    for key in ("initContainerStatuses", "containerStatuses"):
        for status in dicts_in(get_path(pod, "status", key)):
            yield _statement(as_dict(get_path(status, "state", "waiting")))


def _statement(fields: Json) -> Statement:
    """The API group events.k8s.io has `note` where the others have `message`."""
    message = as_str(fields.get("message") or fields.get("note"))
    return Statement(as_str(fields.get("reason")), " ".join(message.split()))


def _subject_of(event: Json) -> Json:
    return as_dict(event.get("involvedObject") or event.get("regarding"))


def _time_of(event: Json) -> str:
    return next(filter(None, (as_str(get_path(event, *path)) for path in _EVENT_TIMES)), "")
