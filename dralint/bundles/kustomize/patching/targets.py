"""Finds the objects that a patch or a replacement is for."""

from dralint.bundles.kustomize.accumulator import Accumulator, Slot
from dralint.bundles.kustomize.identity import ObjectId, all_ids
from dralint.kube.selectors import matches_selector_string
from dralint.lazy_regex import lazy_regex
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode

_PATTERN_FIELDS = ("kind", "group", "version", "name", "namespace")
_PLAIN_TEXT = lazy_regex(r"[\w/:-]*")
_FIXED_START = lazy_regex(r"(?:[\w/:-](?![*?{]))*")
"""The characters at the start of a regular expression that every match begins with, unless it has a `|`."""
_LABEL_EQUALITY = lazy_regex(r"(?:^|,) *([\w./-]+) *==? *([\w.-]+) *(?=,|$)")


class InvalidPatternError(Exception):
    """A field of a target is not a regular expression. The text says why."""

    def __init__(self, pattern: YamlNode, cause: str) -> None:
        super().__init__(cause)
        self.pattern = pattern


class UndecidedPatternError(Exception):
    """A regular expression is past dralint's limits, so it is not known what the target selects."""


def select(target: YamlNode, objects: Accumulator) -> list[Slot]:
    """The objects that the `target` of a patch, or the `select` of a replacement, matches."""
    for field in _PATTERN_FIELDS:
        _matches(target.get(field), [])  # A mistake counts even if there is nothing to match.
    return [slot for slot in candidates(target, objects) if selects(target, slot.manifest)]


def candidates(target: YamlNode, objects: Accumulator) -> list[Slot]:
    """The objects that are left when the index has been asked about the plain parts of a target."""
    index = objects.index
    groups = []
    for field, slots_by_value in (("kind", index.by_kind), ("name", index.by_name), ("namespace", index.by_namespace)):
        pattern = target.get(field).written
        alternatives = pattern.split("|")
        if pattern and all(map(_PLAIN_TEXT.fullmatch, alternatives)):
            groups.append(_union([slots_by_value.get(text, set()) for text in alternatives]))
        elif field == "name" and len(alternatives) == 1 and (start := _fixed_start(pattern)):
            groups.append(index.with_name_prefix(start))
    for key, value in _LABEL_EQUALITY.findall(target.get("labelSelector").written):
        groups.append(index.by_label.get(f"{key}={value}", set()))
    return objects.narrowest(groups)


def _union(groups: list[set[Slot]]) -> set[Slot]:
    first, *others = groups
    return first.union(*others) if others else first


def _fixed_start(pattern: str) -> str:
    match = _FIXED_START.match(pattern.removeprefix("^"))
    return match.group() if match else ""


def selects(target: YamlNode, manifest: Manifest) -> bool:
    """The name and the namespace may match either as they are, or as they were at first."""
    ids = all_ids(manifest)
    first_id = ids[0]
    last_id = ids[-1]
    return (
        _matches(target.get("kind"), [manifest.kind])
        and _matches(target.get("group"), [manifest.group])
        and _matches(target.get("version"), [manifest.version])
        and _matches(target.get("name"), [first_id.name, last_id.name])
        and _matches(target.get("namespace"), [first_id.namespace, last_id.namespace])
        and has_selected_metadata(target, manifest)
    )


def has_selected_metadata(target: YamlNode, manifest: Manifest) -> bool:
    labels = target.get("labelSelector").written
    annotations = target.get("annotationSelector").written
    if labels and not matches_selector_string(labels, manifest.labels):
        return False
    return not annotations or matches_selector_string(annotations, manifest.annotations)


def selects_id(target: YamlNode, object_id: ObjectId) -> bool:
    group, _, version = object_id.api_version.rpartition("/")
    values = (object_id.kind, group, version, object_id.name, object_id.namespace)
    return all(_matches(target.get(field), [value]) for field, value in zip(_PATTERN_FIELDS, values, strict=True))


def names_an_id(target: YamlNode) -> bool:
    return any(target.get(field).written for field in _PATTERN_FIELDS)


def _matches(pattern: YamlNode, texts: list[str]) -> bool:
    """Whether a regular expression matches all of one of the texts. An absent one matches anything."""
    if not pattern.written or pattern.written in texts:
        return True
    if _PLAIN_TEXT.fullmatch(pattern.written):
        return False
    from dralint.kube import go_regex  # It is slow to import, and many runs never get here.

    try:
        regex = go_regex.compile_regex(pattern.written)
        return any(regex.matches_whole(text) for text in texts)
    except go_regex.RegexTooComplexError:
        raise UndecidedPatternError from None
    except go_regex.InvalidRegexError as error:
        if pattern.is_unknown:
            raise UndecidedPatternError from None
        raise InvalidPatternError(pattern, str(error)) from None


def find_by_id(wanted: ObjectId, objects: Accumulator) -> list[Slot]:
    """The objects that have, or once had, an id. This is how a patch without a `target` finds its object."""
    index = objects.index
    groups = [index.by_name.get(wanted.name, set()), index.by_namespace.get(wanted.namespace, set())]
    return [slot for slot in objects.narrowest(groups) if wanted in all_ids(slot.manifest)]


def find_by_name(kind: str, name: str, objects: Accumulator) -> Slot | None:
    """The first object that has had this kind and name, in any namespace and any API version."""
    for slot in objects.narrowest([objects.index.by_name.get(name, set())]):
        if any((known.kind, known.name) == (kind, name) for known in all_ids(slot.manifest)):
            return slot
    return None
