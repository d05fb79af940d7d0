"""What differs between the versions of the app-template chart, for a conversion."""

import re

from dralint.bundles.helm.charts import chart_metadata
from dralint.edits import AddBelow, Data, Edit, Route
from dralint.fixes.migration.discovery.parts import Part, ValuesLayer
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.routes import node_at
from dralint.lazy_regex import lazy_regex
from dralint.model.project import ProjectModel
from dralint.model.stack.versions import MinorVersion
from dralint.model.view import BundleView
from dralint.source.files import Files
from dralint.source.nodes import YamlNode

_LAST_KNOWN_WITHOUT_CLAIMS = MinorVersion(4, 1)
_MANIFEST_KEY_SINCE_MAJOR = 5
_VERSION = lazy_regex(r"[v=~^]?(?P<major>[0-9]{1,6})(?:\.(?P<minor>[0-9]{1,6}|[x*]))?(?:[.@]|$)")
_UPPER_BOUND = lazy_regex(
    r"<(?P<or_equal>=?) ?v?(?P<major>[0-9]{1,6})(?:\.(?P<minor>[0-9]{1,6}))?(?:\.(?P<patch>[0-9]{1,6}))?"
)
_ANY_MINOR = 999


def version_of(values: ValuesLayer, view: BundleView, files: Files) -> MinorVersion | None:
    """The newest version that the release can get. None if the repository does not say."""
    versions = [_newest_allowed(text) for text in _written_versions(values, view, files)]
    known = [version for version in versions if version]
    return max(known) if known and len(known) == len(versions) else None


def _newest_allowed(text: str) -> MinorVersion | None:
    """For a version or a range."""
    if "||" in text:
        return None
    if bound := _UPPER_BOUND.search(text):
        return _newest_within(bound)
    match = _VERSION.match(text)
    if match is None:
        return None
    is_fixed = (match["minor"] or "").isdecimal() and not text.startswith("^")
    return MinorVersion(int(match["major"]), int(match["minor"]) if is_fixed else _ANY_MINOR)


def _newest_within(bound: re.Match[str]) -> MinorVersion:
    """`<4.2.0` allows 4.1 at most, while `<=4.2` and `<4.2.1` allow 4.2."""
    major = int(bound["major"])
    minor = int(bound["minor"] or 0)
    if bound["or_equal"] or int(bound["patch"] or 0):
        return MinorVersion(major, minor if bound["minor"] else _ANY_MINOR)
    if minor == 0:
        return MinorVersion(major - 1, _ANY_MINOR)
    return MinorVersion(major, minor - 1)


def _written_versions(values: ValuesLayer, view: BundleView, files: Files) -> set[str]:
    release = values.release
    if folder := (view.bundle.release or release).chart_folder:  # A dependency is a part of its chart's bundle.
        for dependency in chart_metadata(files, folder).get("dependencies").items:
            if dependency.get("name").value in ("app-template", "common"):
                return {dependency.get("version").written}
        return set()
    if release.owner and release.owner.node.at("spec", "chartRef", "kind").value == "OCIRepository":
        sources = view.project.cache.get("sources of app-template", lambda: _versions_of_sources(view.project))
        return sources.get(release.declared_at.written, set())
    return {release.chart_version} if release.chart_name.endswith("app-template") else set()


def _versions_of_sources(model: ProjectModel) -> dict[str, set[str]]:
    versions: dict[str, set[str]] = {}
    for view in model.views:
        for manifest in view.bundle.manifests:
            spec = manifest.node.get("spec")
            if manifest.kind == "OCIRepository" and spec.get("url").written.endswith("/app-template"):
                version = spec.at("ref", "semver").written or spec.at("ref", "tag").written
                versions.setdefault(manifest.name, set()).add(version)
    return versions


def require_claims(version: MinorVersion | None) -> None:
    if version and version <= _LAST_KNOWN_WITHOUT_CLAIMS:
        raise Declined(ReasonKind.APP_TEMPLATE_TOO_OLD)


def add_raw_resources(part: Part, version: MinorVersion | None, objects: dict[str, dict[str, Data]]) -> Edit:
    """An edit that has the chart print these objects, under their names."""
    assert part.values
    route: Route = part.values.app_template or ()
    values = node_at(part.values.merged, route)
    entries = [entry for entry in values.get("rawResources").children if entry.get("enabled").value is not False]
    if _would_be_renamed(entries, values):
        raise Declined(ReasonKind.RENAMES_RAW_RESOURCE)
    has_manifest_key = version is None or version.major >= _MANIFEST_KEY_SINCE_MAJOR
    if entries:
        has_manifest_key = entries[0].get("manifest").present
    fields = {name: _raw_resource(name, data, has_manifest_key=has_manifest_key) for name, data in objects.items()}
    return AddBelow(part.written, (*route, "rawResources"), fields)


def _would_be_renamed(entries: list[YamlNode], values: YamlNode) -> bool:
    """The chart adds its key to the name of an entry, unless it is the only one."""
    always_appends = values.at("global", "alwaysAppendIdentifierToResourceName").value is True
    return len(entries) == 1 and not entries[0].get("forceRename").written and not always_appends


def _raw_resource(name: str, data: dict[str, Data], *, has_manifest_key: bool) -> Data:
    type_fields = {"apiVersion": data["apiVersion"], "kind": data["kind"]}
    if has_manifest_key:
        return {"forceRename": name, "manifest": {**type_fields, "spec": data["spec"]}}
    return {"forceRename": name, **type_fields, "spec": {"spec": data["spec"]}}
