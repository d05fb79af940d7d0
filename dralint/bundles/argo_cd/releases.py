"""Reads the Helm release that a source of an Application declares."""

from dralint.bundles.argo_cd.sources import ApplicationSource
from dralint.bundles.argo_cd.value_files import FileFinder, FilePattern, expand_glob
from dralint.bundles.destination import Destination
from dralint.bundles.helm.charts import VALUES_FILE
from dralint.bundles.helm.release import ChartRelease, ReleaseValues
from dralint.bundles.helm.set_values import parse_value
from dralint.bundles.helm.values_files import ValuesBuilder
from dralint.bundles.ordering import SyncWaves
from dralint.bundles.repository import Repository
from dralint.lazy_regex import lazy_regex
from dralint.source.document import Document
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.placeholders import UNKNOWN
from dralint.source.text import Source
from dralint.words import quote

_BUILD_VARIABLE = lazy_regex(r"\$(?P<brace>\{)?(?P<name>ARGOCD_APP_NAME(?:SPACE)?)\b(?(brace)\})")


def read_release(
    repository: Repository,
    application: Manifest,
    source: ApplicationSource,
    sources: list[ApplicationSource],
    destination: Destination | None,
) -> ChartRelease:
    """`source` is a chart, and one of the application's `sources`."""
    helm = source.node.get("helm")
    chart = source.node.get("chart")
    namespace = helm.get("namespace")
    if not namespace.written:
        namespace = application.node.at("spec", "destination", "namespace")
    chart_name = chart.written
    repository_url = source.node.get("repoURL")
    if not chart_name and repository_url.written.startswith("oci://"):
        chart = repository_url
        chart_name = repository_url.written
    return ChartRelease(
        chart_folder=source.chart_folder,
        label=f"Argo CD {application.title}",
        name=helm.get("releaseName").written or application.name or UNKNOWN,
        namespace=namespace,
        values=_ValuesReader(repository, application, source, sources).read(),
        declared_at=chart if chart.written else source.node.get("path"),
        owner=application,
        include_chain=(application.node.source.path, *application.include_chain),
        destination=destination,
        chart_name=chart_name,
        chart_version=source.node.get("targetRevision").written if chart_name else "",
        ordering=SyncWaves(),
        keeps_last_duplicate=True,
    )


class _ValuesReader:
    """Collects the layers of one source's `helm` block, in the order in which helm applies them."""

    def __init__(
        self, repository: Repository, application: Manifest, source: ApplicationSource, sources: list[ApplicationSource]
    ) -> None:
        self._repository = repository
        self._application = application
        self._source = source
        self._helm = source.node.get("helm")
        self._finder = FileFinder(repository, application, source, sources)
        self._builder = ValuesBuilder(repository)

    def read(self) -> ReleaseValues:
        for document in self._source.overrides:
            self._builder.depend_on(document)
        for key in ("valueFiles", "parameters", "fileParameters"):
            if self._helm.get(key).is_unknown:
                self._builder.add_unknown(self._helm.get(key), f"its {key}")
        self._add_value_files()
        self._add_inline_values()
        self._add_parameters()
        for parameter in self._helm.get("fileParameters").items:
            self._add_file_parameter(parameter)
        return self._builder.finish()

    def _add_value_files(self) -> None:
        entries = self._helm.get("valueFiles").items
        if entries and self._source.chart_folder is None and entries[0].written == VALUES_FILE:
            entries = entries[1:]  # These are the chart's defaults, which every release has.
        patterns = {entry: self._finder.locate(self._fill_variables(entry).written) for entry in entries}
        listed_by_name = {pattern.path for pattern in patterns.values() if pattern and not pattern.is_glob}
        is_optional = self._helm.get("ignoreMissingValueFiles").value is True

        added: set[str] = set()
        for entry, pattern in patterns.items():
            if pattern is None:
                self._builder.add_unknown(entry, quote(entry.written))
                continue
            for path in self._paths_of(pattern, listed_by_name):
                if path not in added:
                    added.add(path)
                    self._builder.add_file(path, entry.with_value(pattern.name), is_optional=is_optional)

    def _paths_of(self, pattern: FilePattern, listed_by_name: set[str]) -> list[str]:
        """A file with an entry of its own takes that entry's turn. A glob with no match is like a missing file."""
        matches = expand_glob(self._repository, pattern) if pattern.is_glob else []
        if not matches:
            return [pattern.path]
        return [path for path in matches if path not in listed_by_name]

    def _add_inline_values(self) -> None:
        if self._helm.get("valuesObject").present:
            self._builder.add_inline(self._helm.get("valuesObject"))
        else:
            self._builder.add_text(self._helm.get("values"))

    def _add_parameters(self) -> None:
        """Helm applies every `--set` before any `--set-string`."""
        parameters = self._helm.get("parameters").items
        for parameter in sorted(parameters, key=_is_forced_to_string):
            value = parameter.get("value")
            if not value.present:
                value = parameter.get("name").with_value("")
            value = parse_value(self._fill_variables(value), is_string=_is_forced_to_string(parameter))
            self._builder.add_parameter(parameter.get_or_unknown("name"), value)

    def _add_file_parameter(self, parameter: YamlNode) -> None:
        entry = parameter.get_or_unknown("path")
        pattern = self._finder.locate(self._fill_variables(entry).written)
        path = self._repository.layout.resolve(pattern.path) if pattern else None
        data = self._repository.files.read(path) if path else None
        if path is None or data is None:
            self._builder.add_unknown(entry, quote(entry.written))
            return
        source = Source.decode(path, data)
        self._builder.depend_on(Document(source))
        self._builder.add_parameter(parameter.get("name"), YamlNode(source.text, source, 0, len(source.text)))

    def _fill_variables(self, node: YamlNode) -> YamlNode:
        """Argo CD's other build variables, such as the revision, stay as placeholders."""
        if "$" not in node.written:
            return node
        values = {
            "ARGOCD_APP_NAME": self._application.name,
            "ARGOCD_APP_NAMESPACE": self._application.node.at("spec", "destination", "namespace").written,
        }
        return node.with_value(_BUILD_VARIABLE.sub(lambda match: values[match["name"]] or UNKNOWN, node.written))


def _is_forced_to_string(parameter: YamlNode) -> bool:
    return parameter.get("forceString").value is True
