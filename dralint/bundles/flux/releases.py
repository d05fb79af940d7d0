"""Reads the Helm release that a Flux HelmRelease declares."""

import json

from dralint.bundles.bundle import Bundle
from dralint.bundles.flux.objects import ordering_of
from dralint.bundles.flux.references import ReferenceFinder, built_objects, names_with_device_values
from dralint.bundles.flux.values_from import ValuesFromReader
from dralint.bundles.helm.charts import VALUES_FILE
from dralint.bundles.helm.locations import find_chart_folder, top_above
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.helm.values_files import ValuesBuilder
from dralint.bundles.paths import join_path
from dralint.bundles.repository import Repository
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.placeholders import UNKNOWN, has_placeholder
from dralint.source.prefilter import FileFlags, mentions_stack
from dralint.words import quote

_SOURCES_OF_FILES = ("GitRepository", "Bucket")
"""With these kinds of source, the name of the chart is a path."""
_MAX_RELEASE_NAME = 53
_HASH_LENGTH = 12


def read_release(repository: Repository, owner: Manifest, bundle: Bundle) -> ChartRelease:
    spec = owner.node.get("spec")
    chart_spec = _find_chart_spec(repository, owner, bundle)
    chart = chart_spec.get("chart")
    is_path = chart_spec.at("sourceRef", "kind").value in _SOURCES_OF_FILES
    chart_folder = find_chart_folder(repository, owner, chart) if is_path else None

    builder = ValuesBuilder(repository)
    _add_values_files(builder, chart_spec, chart_folder)
    if spec.get("valuesFrom").value:
        _add_values_with_references(repository, builder, owner, bundle, has_local_chart=chart_folder is not None)
    else:
        builder.add_inline(spec.get("values"))

    namespace = spec.get("targetNamespace")
    return ChartRelease(
        chart_folder=chart_folder,
        label=f"Flux {owner.title}",
        name=_release_name(owner),
        namespace=namespace if namespace.written else owner.node.at("metadata", "namespace"),
        values=builder.finish(replaces_defaults=bool(chart_folder and chart_spec.get("valuesFiles").items)),
        declared_at=spec.at("chartRef", "name") if spec.get("chartRef").is_map else chart,
        owner=owner,
        include_chain=(owner.node.source.path, *owner.include_chain),
        destination=bundle.destination,
        post_patches=tuple(spec.select("postRenderers.*.kustomize.patches.*")),
        chart_name="" if is_path else chart.written,
        chart_version="" if is_path else chart_spec.get("version").written,
        ordering=ordering_of(owner),
    )


def _find_chart_spec(repository: Repository, owner: Manifest, bundle: Bundle) -> YamlNode:
    """The spec of a HelmChart, whether it is written into the HelmRelease or is an object of its own."""
    kind = owner.node.at("spec", "chartRef", "kind").value
    if kind == "HelmChart":
        return _find_referenced_spec(repository, owner, bundle)
    if kind == "OCIRepository" and _may_install_stack(owner):
        source = _find_referenced_spec(repository, owner, bundle)
        version = source.at("ref", "semver")
        if not version.present:
            version = source.at("ref", "tag")
        return source.with_value({"chart": source.get("url"), "version": version})
    return owner.node.at("spec", "chart", "spec")


def _may_install_stack(owner: Manifest) -> bool:
    """Whether it may be the release of a driver or a queue. Only such a one is worth the search for its source."""
    spec = owner.node.get("spec")
    names = [owner.node.at("metadata", "name"), spec.at("chartRef", "name"), spec.at("chart", "spec", "chart")]
    return any(mentions_stack(name.written) for name in names)


def _find_referenced_spec(repository: Repository, owner: Manifest, bundle: Bundle) -> YamlNode:
    reference = owner.node.at("spec", "chartRef")
    finder = ReferenceFinder(repository, owner, bundle)
    namespace = reference.get("namespace").text or owner.namespace
    definitions = finder.definitions(reference.get("kind").written, reference.get("name").written, namespace)
    chosen = finder.choose(definitions, lambda definition: definition.node.get("spec").plain())
    return chosen.node.get("spec") if chosen else ABSENT


def _add_values_files(builder: ValuesBuilder, chart_spec: YamlNode, chart_folder: str | None) -> None:
    """They count from the top of the chart's source."""
    is_optional = chart_spec.get("ignoreMissingValuesFiles").value is True
    for entry in chart_spec.get("valuesFiles").items:
        if chart_folder:
            top = top_above(chart_folder, chart_spec.get("chart"))
            builder.add_file(join_path(top, entry.written.lstrip("/")), entry, is_optional=is_optional)
        elif entry.written != VALUES_FILE:
            builder.add_unknown(entry, quote(entry.written))


def _add_values_with_references(
    repository: Repository, builder: ValuesBuilder, owner: Manifest, bundle: Bundle, *, has_local_chart: bool
) -> None:
    references = owner.node.at("spec", "valuesFrom")
    inline_values = owner.node.at("spec", "values")
    if not references.is_list or not (has_local_chart or _may_concern_devices(repository, owner, bundle)):
        builder.add_unknown(references, "its valuesFrom")
        builder.add_inline(inline_values)
        return

    reader = ValuesFromReader(repository, owner, bundle, builder)
    for reference in references.items:
        reader.add(reference)
    builder.add_inline(inline_values)
    for reference in references.items:
        reader.add_clash(reference, inline_values)


def _may_concern_devices(repository: Repository, owner: Manifest, bundle: Bundle) -> bool:
    """Most releases do not, and this saves the search for their ConfigMaps and Secrets."""
    files = repository.files
    spec = owner.node.get("spec")
    names = {name.written for name in spec.select("valuesFrom.*.name")}
    if _may_install_stack(owner) or not names.isdisjoint(names_with_device_values(files)):
        return True
    if any(("ConfigMap", name) in built_objects(bundle) for name in names):
        return True
    return bool(files.prefilter.flags_of(json.dumps(spec.plain()).encode()) & FileFlags.DEVICES)


def _release_name(owner: Manifest) -> str:
    spec = owner.node.get("spec")
    if spec.get("releaseName").written:
        return spec.get("releaseName").written
    name = owner.name or UNKNOWN
    if target_namespace := spec.get("targetNamespace").written:
        name = f"{target_namespace}-{name}"
    if len(name) <= _MAX_RELEASE_NAME or has_placeholder(name):
        return name

    from hashlib import sha256  # It is slow to import, and few names are this long.

    digest = sha256(name.encode(errors="replace")).hexdigest()
    return f"{name[: _MAX_RELEASE_NAME - _HASH_LENGTH - 1]}-{digest[:_HASH_LENGTH]}"
