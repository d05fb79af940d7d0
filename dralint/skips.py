"""What could not be checked, and why."""

from collections.abc import Iterable
from enum import Enum, unique
from typing import NamedTuple

from dralint.source.nodes import YamlNode
from dralint.source.origin import origin_of
from dralint.words import shown_path

_PIPE_THE_BUILD = "pipe the final YAML to `dralint check -`"


@unique
class SkipKind(Enum):
    """Why something was not checked.

    The value is the sentence for the user, with a field for each detail. It ends with what would get it checked.
    """

    UNREADABLE_FILE = "{cause}"
    CHART_PART_NOT_READ = (
        "the chart is rendered without this, which leads out of the project, is damaged or is too large"
    )
    GO_TEMPLATE = "a template, which is not YAML until it is rendered; pipe the result to `dralint check -`"
    ONLY_LITERAL_TEXT = "only the literal text of this template is checked; {advice}"
    EMBEDDED_YAML_NOT_READ = "this manifest inside other text cannot be read; put it in a file of its own"
    NO_HEREDOC = "only the heredocs of such a file are checked, and it has none; " + _PIPE_THE_BUILD
    CHART_FILE_NOT_RENDERED = "a template or values file of a Helm chart that is not rendered; {advice}"
    NOT_TURNED_ON = "no release turns on all the DRA fields of this template; list values that do under `helm`"
    RELEASE_NOT_RENDERED = "helm did not render the chart {chart} with {values}: {cause}"
    KUSTOMIZE_CHART_NOT_RENDERED = "the chart {name} is not rendered; that needs helm, and the chart in the project"
    VALUES_NOT_READ = "the values in {name} cannot be read, so the release is not fully checked; " + _PIPE_THE_BUILD
    VALUES_MISSING = "{name} does not exist, so the release is not fully checked; did you mean {intended}?"
    UNUSED_COMPONENT = (
        "part of a component that nothing includes, so its patches and references are not checked; "
        "list it under `components` in a kustomization"
    )
    UNUSED_PATCH = "looks like a patch, and no kustomization applies it; list it under `patches` in one"
    PATCH_NOT_APPLIED = "this patch does not apply in {bundle}: {cause}"
    PATCH_NOT_FOLLOWED = "what this changes is unknown, because {cause}; " + _PIPE_THE_BUILD
    PATH_NOT_IN_PROJECT = "{applier} applies {name}, which is not in this project; " + _PIPE_THE_BUILD
    NOT_SYNCED = "Argo CD does not apply {name}, because its hook is Skip; remove that annotation"
    SET_NOT_EXPANDED = "{name} is not fully checked: {cause}"
    REMOTE_BASE = "{name} is a remote base, and is not read; vendor it, or name its claims under `external`"
    OUTSIDE_PROJECT = "{name} is outside the project, and is not read; " + _PIPE_THE_BUILD
    SET_BY_REPLACEMENT = "a replacement sets {field}, so its value is unknown; " + _PIPE_THE_BUILD
    PLUGIN_NOT_RUN = "dralint does not run {plugins}, so what they produce is unknown; " + _PIPE_THE_BUILD
    UNKNOWN_KIND = "the kind {kind} is not known yet, so the object is not checked; " + _PIPE_THE_BUILD
    UNKNOWN_NAME = "the name {name} is not known yet, so it is not followed; " + _PIPE_THE_BUILD
    CHART_MAY_CREATE = "the chart may create {name} itself; pipe `helm template` to `dralint check -`"
    DEPENDENCY_MAY_CREATE = "a dependency of the chart may create {name}; vendor it, or list the name under `external`"
    SELECTOR_NOT_CHECKED = "the selector is not checked: {cause}"
    SELECTOR_NOT_EVALUATED = "a selector is not evaluated: {cause}"
    POLICY_CANNOT_SEE = "policies cannot see all that {name} asks for"
    POLICY_LACKS_FACT = "the policy {policy} cannot judge {workload}: {cause}"
    NOT_COUNTED = "{workload} may ask for more devices than are counted: {cause}"
    OVERLAYS_MAY_ADD_UP = (
        "{workload} would pass the cap of the policy {policy} if several overlays of its base were applied together; "
        "give them different namespaces or `clusters`"
    )
    MISTAKE_NOT_COUNTED = "this mistake may keep devices from being counted; `dralint check` explains it"
    OUTSIDE_NOT_COUNTED = "a release with a chart or values from outside the repository is not counted; move them in"
    LIMIT_NOT_READ = "a legacy limit outside the objects and values that dralint could read; " + _PIPE_THE_BUILD
    FIT_UNDECIDED = "whether {workload} fits is undecided: {cause}"
    NOT_IN_HARDWARE = "`hardware` does not give {names}, so any device is assumed to suit; add that, or an inventory"
    CLASS_NOT_IN_HARDWARE = "{workload} is not placed, because `hardware` does not describe what it asks for; add that"
    BASE_NOT_IN_VIEW = (
        "{base} is not in view, or is not certain, so the pod is not fully checked; name one that the project has"
    )
    NO_USER_IN_VIEW = "{name} is not fully checked, as what uses it may complete its pod; add such an object"
    POD_PATCH_NOT_READ = (
        "this patch is not YAML until it is filled in, so the pod is not fully checked; quote its variables"
    )
    CONDITION_FAILS = "the pod is not fully checked, as a condition in the description of this kind fails: {cause}"
    NAMES_TEMPLATE = (
        "dralint does not know what the kind {kind} does with {template}; describe it under `custom-resources`"
    )
    UNKNOWN_PODS = "the pods of {workload} are not known"
    STEP_NOT_PLACED = "{workload} runs in turn with other steps, and only the one with the most devices is placed"
    REPEATED_WORKLOAD = "{workload} is given more than once, and only the first is placed"
    NO_INVENTORY = "the devices of its cluster are not known, so its pods are not placed; set `inventory` or `hardware`"

    # DRA text that reaches no check.
    NOT_INCLUDED = "DRA text in a file that is read only on request; name the file, or list it under `include`"
    FRAGMENT = "DRA text that is not part of a whole manifest; show the whole object"
    OTHER_FORMAT = "DRA text in a format that dralint does not read; " + _PIPE_THE_BUILD
    IN_A_STRING = "DRA text inside a string; move a manifest to a file of its own, or else list this under `exclude`"
    NO_KIND = "DRA text outside any Kubernetes object; " + _PIPE_THE_BUILD
    UNKNOWN_LAYOUT = (
        "dralint does not know what the kind {kind} does with this DRA text; "
        "describe its pods or values under `custom-resources`, or else list the file under `exclude`"
    )
    REQUEST_IN_CUSTOM_RESOURCE = (
        "only the class is checked of a request inside the kind {kind}; "
        "pipe the claim that is made of it to `dralint check -`, or list the file under `exclude`"
    )
    PATCH_WITHOUT_TARGET = "DRA text in a patch whose target is not in view; " + _PIPE_THE_BUILD
    UNUSED_VALUES = "no release uses these values; pass --helm-chart and --helm-values, or list them under `helm`"
    VALUES_OF_UNKNOWN_CHART = (
        "only the chart shows what these values mean, and it is not rendered; pipe `helm template` to `dralint check -`"
    )
    NOT_PRINTED = "no release makes a claim or a pod of this DRA text; list values that switch it on under `helm`"
    PART_OF_FAILED_RELEASE = "helm rendered no release that uses this file; list values that work under `helm`"


class Skip(NamedTuple):
    """Something that could not be checked. Make one with `skip_file` or `skip_at`."""

    kind: SkipKind
    path: str
    line: int | None
    details: tuple[tuple[str, str], ...]
    is_binding: bool = False
    """It is about a policy that cannot be suppressed, so it is listed for the files of nested projects too."""

    @property
    def reason(self) -> str:
        sentence: str = self.kind.value.format_map(dict(self.details))
        if self.line is None:
            return sentence
        return f"line {self.line}: {sentence}"


def skip_file(kind: SkipKind, path: str, /, **details: str) -> Skip:
    return Skip(kind, path, None, tuple(details.items()))


def skip_at(kind: SkipKind, node: YamlNode, /, **details: str) -> Skip:
    span = origin_of(node.head_span).span
    return Skip(kind, span.source.path, span.line, tuple(details.items()))


class Skipped(NamedTuple):
    """A skip as reports and the Python interface give it."""

    path: str
    reason: str


class SkipEntry(NamedTuple):
    """One line of a report's list: all the skips that have one cause in one file."""

    path: str
    reason: str
    kind: str
    """The name of its `SkipKind`, as in `remote-base`."""


def merge_skips(skips: Iterable[Skip]) -> list[SkipEntry]:
    """The first skip of each file and cause is put in words, and the others are counted."""
    groups: dict[tuple[str, SkipKind, str], set[Skip]] = {}
    for skip in skips:
        key = (skip.path, skip.kind, dict(skip.details).get("cause", ""))
        groups.setdefault(key, set()).add(skip._replace(is_binding=False))
    entries = []
    for group in groups.values():
        first = min(group, key=lambda skip: (skip.line or 0, skip.details))
        reason = first.reason
        if len(group) > 1:
            reason += f" (and {len(group) - 1} more like it)"
        entries.append(SkipEntry(shown_path(first.path), reason, first.kind.name.lower().replace("_", "-")))
    return sorted(entries)
