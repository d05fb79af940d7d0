"""The files that `migrate` adds to a chart's templates. Each prints an object only if a release's values name it.

A layer of values that every release overrides still needs its objects, for whoever installs the chart without the
override. In a file of their own no release would print them, and `check` would list that file as not checked. So they
go into the file of a layer that overrides them.
"""

import json
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from dralint.fixes.migration.conversion.claim_locations import NewFile, needs_chart_template
from dralint.fixes.migration.discovery.candidates import PartUse
from dralint.fixes.migration.discovery.parts import Part
from dralint.fixes.migration.new_claims import NamedClaim, NewClaim

_END = "{{- end }}"


@dataclass
class ChartTemplate:
    """One new file, and the claims of each layer of values that it serves."""

    location: NewFile
    layers: list[list[NamedClaim]] = field(default_factory=list)

    @property
    def claims(self) -> list[NamedClaim]:
        """One for each object."""
        return list({named.object_name: named for claims in self.layers for named in claims}.values())


class ChartTemplates:
    """The new templates of one conversion."""

    def __init__(self, uses_by_part: list[list[PartUse]]) -> None:
        self._file_keys = {uses[0].part.identity: _part_that_is_printed(uses).identity for uses in uses_by_part}
        self._templates: dict[Hashable, ChartTemplate] = {}

    def add(self, uses: list[PartUse], location: NewFile, claims: list[NamedClaim]) -> None:
        identity = uses[0].part.identity
        key = self._file_keys[identity]
        template = self._templates.setdefault(key, ChartTemplate(location))
        template.layers.append(claims)
        if key == identity:
            template.location = location

    def equal_claims(self, part: Part, claims: list[NewClaim]) -> list[NamedClaim]:
        """The claims, with the names of the objects in the part's file that ask for the same. Empty if it has none."""
        template = self._templates.get(self._file_keys[part.identity])
        for layer in template.layers if template else []:
            if [_devices(named.claim) for named in layer] == list(map(_devices, claims)):
                return [named._replace(claim=claim) for named, claim in zip(layer, claims, strict=True)]
        return []

    def all(self) -> Iterable[ChartTemplate]:
        return self._templates.values()


def _part_that_is_printed(uses: list[PartUse]) -> Part:
    """The part itself, unless every release overrides it and the chart prints the objects of an override."""
    if any(use.part is use.build.parts[-1] for use in uses):
        return uses[0].part
    overrides = (use.build.parts[-1] for use in uses)
    return next(filter(needs_chart_template, overrides), uses[0].part)


def _devices(claim: NewClaim) -> Hashable:
    return claim.class_name, claim.selector, claim.amount


def words_in_values(uses: list[PartUse]) -> set[str]:
    """No object of a chart's template can have one of these names, since it would then always be printed."""
    words: set[str] = set()
    for _, part in uses:
        if needs_chart_template(part):
            for key, node in part.merged.walk():
                words.update((str(key), node.written))
    return words


def template_text(claims: list[NamedClaim], text_of: Callable[[NamedClaim], str], newline: str) -> str:
    """`text_of` gives a claim's object as YAML. Objects that differ only in name and count share their text."""
    groups: dict[Hashable, list[NamedClaim]] = {}
    for named in claims:
        groups.setdefault((named.claim.class_name, named.claim.selector), []).append(named)
    lines = []
    for group in groups.values():
        document = text_of(group[0]).splitlines()
        if len(claims) > 1:
            document.insert(0, "---")
        if len(group) == 1:
            lines += [_if_named(json.dumps(group[0].object_name), ".Values"), *document, _END]
        else:
            lines += _loop_over(group, document)
    return newline.join(lines) + newline


def _loop_over(claims: list[NamedClaim], document: list[str]) -> list[str]:
    """`document` is the object of one of the claims."""
    pairs = " ".join(f"{json.dumps(named.object_name)} {named.claim.amount}" for named in claims)
    body = "\n".join(document)
    body = re.sub(r"(?m)^( +name: ).*", r"\1{{ $name }}", body, count=1)  # The first is that of the metadata.
    body = re.sub(r"(?m)^( +count: ).*", r"\1{{ $count }}", body, count=1)
    loop = "{{- range $name, $count := dict " + pairs + " }}"
    return [loop, _if_named("$name", "$.Values"), *body.splitlines(), _END, _END]


def _if_named(name: str, values: str) -> str:
    return "{{- if contains (quote " + name + ") (toJson " + values + ") }}"
