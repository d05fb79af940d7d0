"""Why an edit is not made, or a workload is not converted."""

from enum import Enum, unique
from typing import NamedTuple


@unique
class ReasonKind(Enum):
    """A cause for leaving a file as it is. The value is the sentence for the user, with a field for each detail."""

    # Any edit.
    OUTSIDE_PROJECT = "it is not in a file of the project"
    LEADS_OUTSIDE = "it is a link that leads out of the project"
    DAMAGED_ENCODING = "the file's encoding is damaged"
    SHARED_BY_ALIAS = "it is shared through a YAML alias"
    NOT_WRITTEN_IN_FILE = "it comes from an inline patch, a variable or rendered text"
    CHANGED_BY_BUILD = "its value comes from a patch or a variable"
    CHANGED_BY_OTHER_EDIT = "another edit has changed it"
    WRONG_TYPE = "a field on the way has the wrong type"
    FIELD_EXISTS = "the field is there already"
    BLOCK_SCALAR = "the value is a block of text"
    STRING_NOT_WRITTEN_HERE = "the string is not written here"
    COMMENT_WOULD_BE_LOST = "a comment would be lost"
    UNUSUAL_LAYOUT = "the layout is too unusual to edit safely"

    # A legacy limit.
    NO_DEVICE_CLASS = "{resource} has no counterpart among {driver}'s classes"
    UNKNOWN_AMOUNT = "the amount of {resource} is not a known whole number"
    HAS_CLAIM_ALREADY = "it has a claim for the same driver already; see dralint explain double-request"
    INIT_AMOUNT_DIFFERS = "init {container} asks for another number of {resource}, and would need devices of its own"
    LIMIT_FROM_PATCH = "the limit comes from a patch"
    OVERLAYS_DISAGREE = "its overlays do not agree on the limit"
    NOT_IN_POD_SPEC = "{resource} is not in a pod spec, or patches override it"
    UNREAD_FILE = "it is a template, or does not parse"

    # A workload.
    OUTSIDE_SCOPE = "it is defined in {path}, which is not among the paths given"
    BUILT_FROM_OUTSIDE = "its chart or its values are outside the repository"
    POD_SPEC_IN_DOUBT = "its pod spec is incomplete, or has mistakes that dralint check reports"
    BUILT_BY_OPERATOR = "an operator builds its pod from several parts, so convert it by hand"
    SETS_NODE_NAME = "it sets nodeName, so no claim would be allocated; use a nodeSelector first"
    LINKED_FROM_ELSEWHERE = "a link gives its file a place in another folder too, where the new file would be missing"
    NO_NAME = "it has no name to give its claim"
    NOT_IN_RESOURCES = "its kustomization does not list its file under resources"

    # The result of a conversion.
    CAUSES_FINDING = "the result would be wrong ({rule})"
    CAUSES_FINDING_WITH_HELP = "the result would be wrong ({rule}: {help})"
    BREAKS_PATCH = "the result would be wrong (a patch stops applying)"


class Reason(NamedTuple):
    """A cause, with its details. Make one with `because`; it prints as a sentence."""

    kind: ReasonKind
    details: tuple[tuple[str, str], ...]

    @property
    def topic(self) -> str:
        """The rule that it names, or else its kind."""
        return dict(self.details).get("rule", self.kind.name)

    def __str__(self) -> str:
        sentence: str = self.kind.value.format_map(dict(self.details))
        return sentence


def because(kind: ReasonKind, /, **details: str) -> Reason:
    return Reason(kind, tuple(details.items()))


class Declined(Exception):
    """The error for a change that cannot be made safely."""

    def __init__(self, kind: ReasonKind, /, **details: str) -> None:
        self.reason = because(kind, **details)
        super().__init__(self.reason)
