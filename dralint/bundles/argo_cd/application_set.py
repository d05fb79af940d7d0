"""Makes the Applications of an ApplicationSet."""

from collections.abc import Iterator

from dralint.bundles.argo_cd.application_set_dialects import ApplicationSetFiller
from dralint.bundles.argo_cd.application_set_generators import Generators
from dralint.bundles.kustomize.patching.strategic_merge import merge
from dralint.bundles.relevance import is_about_devices
from dralint.bundles.repository import Repository
from dralint.bundles.sets.filling import hides_lines
from dralint.bundles.sets.generated import (
    UNKNOWN_ROW,
    Generated,
    Row,
    check_row_count,
    generated_manifest,
    only_parameters,
)
from dralint.bundles.sets.relevance import may_concern_devices
from dralint.go_template.budget import OverBudgetError
from dralint.go_template.values import merge_maps, parse_text
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.placeholders import UNKNOWN

_HARMLESS_FIELDS = ("metadata", "syncPolicy", "ignoreDifferences", "info", "destination")
"""A patch that names one of these, and no source, leaves alone what an Application applies."""


def expand_application_set(repository: Repository, owner: Manifest) -> list[Generated]:
    """A bundle for each Application, and one more if a part of the set is skipped."""
    filler = ApplicationSetFiller(owner)
    bundles: list[Generated] = []
    try:
        bundles += _Expander(repository, owner, filler).applications()
    except OverBudgetError as error:
        filler.skip(owner.name_node, str(error))
        bundles = []
    if not filler.skips:
        return bundles

    applications = [manifest for bundle in bundles for manifest in bundle.manifests]
    template = Manifest(owner.node.at("spec", "template"))
    if may_concern_devices(repository, owner, applications or [template]):
        bundles.append(Generated(f"Argo CD {owner.title}", skips=list(filler.skips)))
    return bundles


class _Expander:
    """Fills a set's template with each row of its generators."""

    def __init__(self, repository: Repository, owner: Manifest, filler: ApplicationSetFiller) -> None:
        self._owner = owner
        self._spec = owner.node.get("spec")
        self._filler = filler
        self._generators = Generators(repository, owner, filler)
        self._files = repository.files

    def applications(self) -> Iterator[Generated]:
        names = set()
        for template, row in self._templates_and_rows():
            application = self._application(template, row)
            if application is None or application.name in names:  # Argo CD makes only the first of one name.
                continue
            label = f"Argo CD {self._owner.title}"
            if application.node.at("metadata", "name").text:
                names.add(application.name)
                label = f"Argo CD {application.title}"
            yield Generated(label, [application], only_parameters(row.documents))

    def _templates_and_rows(self) -> Iterator[tuple[YamlNode, Row]]:
        template = self._spec.get("template")
        row_count = 0
        for generator in self._spec.get("generators").items:
            own_template = template
            for settings in generator.children:
                if settings.get("template").is_map:
                    own_template = merge_maps(template, _without_blanks(settings.get("template")), self._filler.budget)
            for row in self._generators.rows_of(generator):
                row_count += 1
                check_row_count(row_count)
                yield own_template, row

        if self._spec.get("generators").is_unknown:
            self._filler.skip(self._spec.get("generators"), "its generators are not known")
            yield template, UNKNOWN_ROW
        elif row_count == 0 and is_about_devices(self._files, self._owner.node.source.path):
            yield template, UNKNOWN_ROW  # What is written about devices is checked before the first row is added.

    def _application(self, template: YamlNode, row: Row) -> Manifest | None:
        if not template.get("spec").is_map:
            return None
        node = self._patched(self._filler.fill(template, row.parameters), row)
        if node is None:
            return None
        kind = self._owner.node.get("kind")
        fields = {
            "apiVersion": self._owner.node.get("apiVersion"),
            "kind": kind.with_value("Application"),
            "metadata": node.get("metadata").with_field("namespace", self._owner.node.at("metadata", "namespace")),
            "spec": node.get("spec"),
        }
        return generated_manifest(self._owner.node.with_value(fields), self._owner, row)

    def _patched(self, application: YamlNode, row: Row) -> YamlNode | None:
        """None if the patch is not known and may change what the Application applies."""
        template = self._spec.get("templatePatch")
        if not template.written:
            return application
        text = self._filler.fill_text(template, row.parameters)
        patches = None if hides_lines(text) else parse_text(text, self._filler.budget)
        if patches is not None and all(patch.is_map for patch in patches):
            return merge(application, patches[0], is_built_in_kind=False) if patches else application

        if "source" in template.written or not any(word in template.written for word in _HARMLESS_FIELDS):
            self._filler.skip(template, "what its templatePatch changes is not known")
            return None
        if "destination" in template.written:
            unknown = template.with_value(UNKNOWN)
            destination = template.with_value({"server": unknown, "namespace": unknown})
            return application.with_path(("spec", "destination"), destination)
        return application


def _without_blanks(template: YamlNode) -> YamlNode:
    """A generator's template has to hold the required fields. It leaves them empty to take them from the set's."""
    if not template.is_map:
        return template
    return template.with_value({key: _without_blanks(child) for key, child in template.fields.items() if child.value})
