"""The generators of an ApplicationSet. Each gives rows of parameters."""

from dralint.bundles.argo_cd.application_set_clusters import cluster_rows, unknown_cluster_row
from dralint.bundles.argo_cd.application_set_dialects import ApplicationSetFiller
from dralint.bundles.argo_cd.application_set_git import git_rows
from dralint.bundles.repository import Repository
from dralint.bundles.sets.generated import UNKNOWN_ROW, Row, check_row_count
from dralint.go_template.values import (
    ANY_OTHER_KEY,
    UNKNOWN_VALUE,
    has_unknown_members,
    look_up,
    merge_maps,
    parse_text,
)
from dralint.kube.selectors import matches_labels
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.placeholders import UNKNOWN

_NO_PARAMETERS = ABSENT.with_value({})


class Generators:
    """Runs the generators of one set. One that cannot be worked out gives a single row of unknown values."""

    def __init__(self, repository: Repository, owner: Manifest, filler: ApplicationSetFiller) -> None:
        self._repository = repository
        self._owner = owner
        self._filler = filler

    def rows_of(self, generator: YamlNode, outer: YamlNode = _NO_PARAMETERS) -> list[Row]:
        """`outer` holds the parameters from the first generator of each matrix that this is the second one of."""
        if not generator.is_map:
            return self._unknown(generator, "this generator is not known")
        rows = []
        for kind, settings in generator.without("selector").fields.items():
            if kind == "matrix":
                rows += self._matrix(settings, outer)
            elif kind == "merge":
                rows += self._merge(settings, outer)
            else:
                own_rows = [self._with_values(row, settings, outer) for row in self._simple(kind, settings, outer)]
                rows += [_flat_list(own_rows)] if settings.get("flatList").value is True else own_rows
        check_row_count(len(rows))
        self._filler.budget.spend(len(rows))
        return [row for row in rows if self._may_be_selected(row, generator.get("selector"))]

    def _unknown(self, place: YamlNode, cause: str) -> list[Row]:
        self._filler.skip(place, cause)
        return [UNKNOWN_ROW]

    def _simple(self, kind: str, settings: YamlNode, outer: YamlNode) -> list[Row]:
        settings = settings.without("template", "values")
        if outer.fields:
            settings = self._filler.fill(settings, outer)
        if kind == "list":
            return self._list(settings)
        if kind == "git":
            rows = git_rows(self._repository, self._owner, settings, self._filler)
            return rows or self._unknown(settings, "its git generator matches nothing that can be read in this project")
        if kind == "clusters":
            return self._clusters(settings)
        return self._unknown(settings, f"its {kind} generator asks a service, so its parameters are not known")

    def _list(self, settings: YamlNode) -> list[Row]:
        lists = [settings.get("elements")]
        text = settings.get("elementsYaml")
        if text.written:
            documents = parse_text(text, self._filler.budget)
            lists += [text] if documents is None else documents
        rows = []
        for elements in lists:
            for element in elements.items:
                if element.is_map:
                    rows.append(Row(self._filler.as_parameters(element)))
                else:
                    rows += self._unknown_element(element)
            if elements.present and not elements.is_list:
                rows += self._unknown_element(elements)
        return rows

    def _unknown_element(self, place: YamlNode) -> list[Row]:
        return self._unknown(place, "the elements of this list are not known")

    def _clusters(self, settings: YamlNode) -> list[Row]:
        rows = cluster_rows(self._repository, settings.get("selector"))
        self._filler.budget.spend(len(rows))
        if not rows:
            self._filler.skip(settings, "its clusters are not known; add their Argo CD cluster Secrets to the project")
            rows = [unknown_cluster_row(settings.get("selector"))]
        if self._filler.uses_go_templates:
            return rows
        return [row._replace(parameters=self._flatten_cluster(row.parameters)) for row in rows]

    def _flatten_cluster(self, parameters: YamlNode) -> YamlNode:
        flat = self._filler.flatten(parameters)
        if parameters.get("name").is_unknown:
            return flat.with_value(flat.fields | ANY_OTHER_KEY)
        return flat

    def _with_values(self, row: Row, settings: YamlNode, outer: YamlNode) -> Row:
        values = settings.get("values")
        if not values.fields:
            return row
        filled = self._filler.fill(values, self._merged(row.parameters, outer))
        added = self._filler.as_parameters(ABSENT.with_value({"values": filled}))
        return row._replace(parameters=row.parameters.with_value(row.parameters.fields | added.fields))

    def _may_be_selected(self, row: Row, selector: YamlNode) -> bool:
        if not selector.is_map or selector.holds_unknown():
            return True
        labels = self._filler.flatten(row.parameters)
        keys = [
            *selector.get("matchLabels").fields,
            *(key.written for key in selector.select("matchExpressions.*.key")),
        ]
        if any(look_up(labels, key).is_unknown for key in keys) or any(UNKNOWN in key for key in labels.fields):
            return True
        return matches_labels(selector.plain(), labels.written_fields)

    def _matrix(self, settings: YamlNode, outer: YamlNode) -> list[Row]:
        generators = settings.get("generators").items
        if len(generators) != 2:
            return self._unknown(settings, "a matrix needs exactly two generators")
        first, second = generators
        rows = []
        for first_row in self.rows_of(first, outer):
            for second_row in self.rows_of(second, self._merged(first_row.parameters, outer)):
                rows.append(self._joined(second_row, strong=first_row))
            check_row_count(len(rows))
        return rows

    def _merge(self, settings: YamlNode, outer: YamlNode) -> list[Row]:
        keys = [key.written for key in settings.get("mergeKeys").items]
        generators = settings.get("generators").items
        if not keys or not generators:
            return self._unknown(settings, "a merge needs generators and mergeKeys")
        first, *others = generators
        rows = self.rows_of(first, outer)
        for generator in others:
            overrides: dict[str | None, list[Row]] = {}
            for override in self.rows_of(generator, outer):
                overrides.setdefault(_merge_key(override, keys), []).append(override)
            rows = [self._overridden(row, _merge_key(row, keys), overrides) for row in rows]
        return rows

    def _overridden(self, row: Row, key: str | None, overrides: dict[str | None, list[Row]]) -> Row:
        """A key of None is unknown. What an override that may or may not match would change is unknown too."""
        if key is None:
            possible = [override for same_key in overrides.values() for override in same_key]
        else:
            possible = overrides.get(None, [])
            for override in overrides.get(key, ()):
                row = self._joined(row, strong=override)
        for override in possible:
            row = row._replace(parameters=self._perhaps_overridden(row.parameters, override.parameters))
        return row

    def _perhaps_overridden(self, value: YamlNode, override: YamlNode) -> YamlNode:
        self._filler.budget.spend(1 + len(value.fields))
        if not value.is_map or not override.is_map:
            return value if value.plain() == override.plain() else UNKNOWN_VALUE
        changed = {key: self._perhaps_overridden(value.get(key), child) for key, child in override.fields.items()}
        return value.with_value(value.fields | changed)

    def _joined(self, weak: Row, *, strong: Row) -> Row:
        return Row(self._merged(weak.parameters, strong.parameters), strong.documents + weak.documents)

    def _merged(self, weak: YamlNode, strong: YamlNode) -> YamlNode:
        return merge_maps(weak, strong, self._filler.budget)


def _flat_list(clusters: list[Row]) -> Row:
    """One row that holds all the clusters."""
    if any(look_up(row.parameters, "name").is_unknown for row in clusters):
        return UNKNOWN_ROW
    parameters = ABSENT.with_value([row.parameters for row in clusters])
    documents = tuple(document for row in clusters for document in row.documents)
    return Row(ABSENT.with_value({"clusters": parameters}), documents)


def _merge_key(row: Row, keys: list[str]) -> str | None:
    values = [look_up(row.parameters, key) for key in keys]
    if any(map(has_unknown_members, values)):
        return None
    return repr([value.plain() for value in values])
