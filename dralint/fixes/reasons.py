"""Why an edit is not made, why a workload is not converted, and what a conversion leaves to the user."""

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
    LIMIT_FROM_PATCH = (
        "only a patch gives it the limit, in a way that dralint cannot convert; move the limit to the base"
    )
    PATCH_IN_QUOTES = "the patch at {place} has to change too; write it as a block, after |, or in a file"
    OVERLAYS_DISAGREE = "its overlays or values differ in which containers have a limit, and not only in the count"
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
    NEEDS_OTHER_FILE = "{path} would have to change too, and it is excluded or outside the project"
    NO_PLACE_FOR_TEMPLATE = "dralint knows no place where a new template would be applied together with it"
    UNKNOWN_LAYOUT = "dralint does not know where this kind takes tolerations and claims, so convert it by hand"
    QUEUE_REFUSES_SHARED_CLAIM = "Kueue admits no workload that names a ResourceClaim; convert it without --share"

    # An operator.
    FACT_OF_OPERATOR = "{message}"
    NO_USER_IN_VIEW = "each namespace that uses it needs a template, and no object in view uses it"
    BASE_TAKES_CLAIMS = "its claims belong in the object that it refers to, and that is not in view"

    # A chart.
    CHART_NOT_RENDERED = (
        "its chart is not rendered, so it is not known whether the chart passes claims through; "
        "run migrate with the chart in the repository and helm on PATH, or convert it by hand"
    )
    LIMIT_FROM_TEMPLATE = (
        "a template of the chart writes the limit, or it is a default of a subchart; "
        "set it in the chart's values, print the container's resources from them, and run migrate again"
    )
    CHART_TAKES_NO_CLAIMS = (
        "the chart has no value for the pod's resourceClaims; add one to its template, and run migrate again "
        '(see "Helm values" in docs/fixes.md)'
    )
    CHART_DROPS_CLAIMS = (
        "the chart does not pass the claims through to the container; "
        "print all of the container's resources from the values, with toYaml, and run migrate again"
    )
    VALUES_NOT_IN_POD = (
        "no release in view gives this {resource} to a pod, as when other values override it or turn the pod off; "
        "remove it, or list values that use it under `helm` in .dralint.yaml"
    )
    CHART_READS_LIMIT = (
        "rendering shows that the chart works out {field} from the limit; give that a value of its own first"
    )
    LIMIT_IN_PARAMETER = "a parameter sets the limit; move it to the release's values"
    APP_TEMPLATE_TOO_OLD = "app-template 4.1 and older have no resourceClaims; upgrade the chart first"
    RELEASES_SHARE_NAMESPACE = "two releases in one namespace would both create the template; set the limit in each"
    RENAMES_RAW_RESOURCE = "a second entry in rawResources would rename the first; give that one a forceRename"

    # The result of a conversion.
    CAUSES_FINDING = "the result would be wrong ({rule})"
    CAUSES_FINDING_WITH_HELP = "the result would be wrong ({rule}: {help})"
    BREAKS_PATCH = "the result would be wrong (a patch stops applying)"
    POD_IS_LOST = "the result would be wrong (the build no longer has this pod)"
    LIMIT_REMAINS = "the result would be wrong (another layer would still give the pod a limit)"
    REPLACES_LIST = "the result would be wrong (the pod would lose a claim or a toleration of another layer)"
    OTHER_DEVICES = "the result would be wrong (a container would not get the same devices)"
    CHANGES_OTHER_POD = "the result would be wrong ({workload} shares its text, and would change too)"

    # What the user still has to decide about a converted workload.
    SELECTS_PLUGIN_LABEL = (
        "the label {label} is published beside the device plugin, and may go away with it; "
        "keep what publishes it, or select the device in the template"
    )
    HAS_RUNTIME_CLASS = (
        "a claim's devices need no runtime class; remove {name} if it is only there for them, and keep it otherwise"
    )
    NO_PLACE_FOR_TOLERATION = (
        "dralint found no place for the toleration that the limit brought; "
        "if nodes have the taint {resource}, give the pod that toleration"
    )
    TEMPLATE_READS_LIMIT = "this template names {resource}, which the values no longer have; check what it prints now"
    VALUES_SWITCH_LIMIT_OFF = (
        "no release in view uses these values; if they are for a converted chart, the pod now gets its claim, "
        "so set resourceClaims and resources.claims to [] here"
    )
    TEMPLATE_NOT_PRINTED = (
        "this template is for values that every release in view overrides, so dralint check lists it as not checked; "
        "to have it checked, list the chart with those values under `helm` in .dralint.yaml"
    )
    SHARES_TOLERATION = "it shares its tolerations with a converted pod, so it may now run on the tainted nodes too"
    BASE_NOT_IN_VIEW = (
        "its runtime or other base is not in view; "
        "check that this has no legacy limit, and no tolerations that the new list replaces"
    )
    OTHER_NAMESPACES = "each namespace in view that uses it gets the template; any other that uses it needs a copy"
    QUEUE_NEEDS_MAPPING = (
        "it covers {resource}, and no configuration of Kueue in view counts claims under that name; "
        "map {device_class} to {resource} in resources.deviceClassMappings"
    )
    QUEUE_NEEDS_NAME = "it covers {resource}, but Kueue counts the new claims as {name}; give it a quota for that name"
    QUEUE_NOT_IN_VIEW = (
        "Kueue admits it only if resources.deviceClassMappings maps {device_class} to a name that its queue covers"
    )

    # A quota on a legacy name.
    QUOTA_HAS_TWO_KEYS = (
        "{old} and {new} are counted apart, so the namespace can use both in full; "
        "set the first to 0 when no pod has a legacy limit any more"
    )
    QUOTA_COUNTS_MORE = (
        "{new} also counts the claims that the namespace had before, which {old} did not; check its value"
    )
    QUOTA_WAS_FULL = "the converted pods ask for {total}, more than {old} allowed; dralint check now reports that"
    QUOTA_IS_SUM = "one key counts the whole class, so {new} is the sum of {old}; check its value"
    QUOTA_HAS_OTHER_VALUE = "it has {new} already, with another value than {old}; that value now holds for the claims"
    QUOTA_FOR_PART_OF_CLASS = (
        "{old} does not count claims, and {new} would count other devices too; choose a value for it"
    )
    QUOTA_HAS_SCOPE = (
        "{old} does not count claims, and a quota with a scope never does; set {new} in one without a scope"
    )
    QUOTA_NOT_EDITED = "{old} does not count claims, and dralint cannot edit this quota; add {new} with the same value"
    QUOTA_IN_CLUSTER = "the cluster's {quota} has {old}, which does not count claims; add {new} with the same value"
    QUOTA_WITHOUT_POD = "{old} does not count the claims that the namespace has; add {new} to hold them too"
    QUOTA_COUNTS_CLAIMS = "it limits the number of claims, and each converted pod now has one; check its value"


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
