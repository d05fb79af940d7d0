"""Finds the files outside charts that hold manifests, but are not applied as they stand."""

from collections.abc import Iterator, Sequence
from functools import partial

from dralint import limits
from dralint.bundles.bundle import Bundle
from dralint.bundles.helm.charts import paths_in_charts
from dralint.bundles.relevance import relevant_files
from dralint.bundles.repository import Repository
from dralint.bundles.tool import DeployTool, Leftovers, Scan, join_leftovers
from dralint.lazy_regex import lazy_regex
from dralint.skips import SkipKind
from dralint.source.dra_text import MARKDOWN_SUFFIXES, is_unread_format, may_have_heredocs
from dralint.source.files import Files
from dralint.source.prefilter import FileFlags
from dralint.source.searchable import searchable

_TEMPLATE_SUFFIXES = (".tmpl", ".tpl", ".tftpl", ".gotmpl", ".j2", ".jinja", ".jinja2", ".template", ".envsubst", ".in")
_OTHER_LANGUAGE = lazy_regex(r"\.(?:md|txt|html|sh|go|py|tf|toml|conf)\.\w+$")
_CONFIG_MAP_WITH_CLAIMS = FileFlags.CLAIMS | FileFlags.VARIABLES


class Templates(DeployTool):
    """Makes a tentative bundle of each template, of each file of examples, and of the manifests in ConfigMaps."""

    is_declared_elsewhere = False
    refuses_duplicates = False
    applies_single_files = True

    def scan(self, repository: Repository, paths: list[str]) -> Scan:
        """Such a file is among `paths` only if the user has named it, or listed it under `include`."""
        return Scan(paths=[path for path in paths if _is_not_yaml(repository.files, path)])

    def leftovers(self, repository: Repository, scan: Scan, bundles: Sequence[Bundle]) -> Leftovers:
        memo = repository.files.memo
        named = [path for path in scan.paths if mentions_claims(repository.files, path)]
        examples = [path for path in named if _holds_examples(repository.files, path)]
        templates = [path for path in named if path.endswith(_TEMPLATE_SUFFIXES)]
        templates += memo.get("template files", partial(_template_files, repository.files))
        builds_by_template = _builds_by_template(templates, bundles)
        config_maps = memo.get("files with ConfigMaps", partial(_files_with_config_maps, repository.files))
        if not builds_by_template and not examples and not config_maps:
            return Leftovers()
        return self._read(repository, builds_by_template, examples, config_maps)

    def _read(
        self,
        repository: Repository,
        builds_by_template: dict[str, list[Bundle]],
        examples: list[str],
        config_maps: list[str],
    ) -> Leftovers:

        from dralint.bundles.templates.files import read_config_maps, read_examples, read_template

        memo = repository.files.memo
        parts = []
        for path, builds in builds_by_template.items():
            patched = any(_has_device_patches(repository.files, build) for build in builds)
            read = partial(read_template, repository, self, path, is_in_a_build=bool(builds), may_be_patched=patched)
            parts.append(memo.get(("template", path, bool(builds), patched), read))
        for path in examples:
            read = partial(read_examples, repository, self, path, is_markdown=path.endswith(MARKDOWN_SUFFIXES))
            parts.append(memo.get(("examples", path), read))
        for path in config_maps:
            parts.append(memo.get(("ConfigMap strings", path), partial(read_config_maps, repository, self, path)))
        return join_leftovers(parts)


def mentions_claims(files: Files, path: str) -> bool:
    return bool(files.flags(path) & FileFlags.CLAIMS)


def is_readable_template(files: Files, path: str) -> bool:
    """Whether a file that is not listed as a manifest has DRA text. A link may lead out of the project."""
    if files.tree.is_link(path) or not mentions_claims(files, path):
        return False
    return len(files.read(path) or b"") <= limits.FILE_BYTES


def _is_not_yaml(files: Files, path: str) -> bool:
    return path.endswith(_TEMPLATE_SUFFIXES) or is_unread_format(path) or _holds_examples(files, path)


def _holds_examples(files: Files, path: str) -> bool:
    """Whether a file may have manifests in code blocks or in heredocs."""
    return path.endswith(MARKDOWN_SUFFIXES) or may_have_heredocs(path, files.read)


def _template_files(files: Files) -> list[str]:
    """The files outside charts whose names say that they are templates."""
    paths = [path for path in files.other_paths() if path.endswith(_TEMPLATE_SUFFIXES)]
    in_charts = set(paths_in_charts(files, paths))
    paths = [path for path in paths if path not in in_charts and not _OTHER_LANGUAGE.search(path)]
    return [path for path in paths if is_readable_template(files, path)]


def _files_with_config_maps(files: Files) -> list[str]:
    """The files that may have a manifest in a string."""
    paths = [path for path, flags in relevant_files(files).items() if _CONFIG_MAP_WITH_CLAIMS in flags]
    in_charts = set(paths_in_charts(files, paths))
    return [path for path in paths if path not in in_charts and "ConfigMap" in searchable(files.read(path) or b"")]


def _builds_by_template(templates: Sequence[str], bundles: Sequence[Bundle]) -> dict[str, list[Bundle]]:
    """Each template that no bundle could parse, with the overlays and applications that list it."""
    builds: dict[str, list[Bundle]] = {path: [] for path in templates}
    for bundle in bundles:
        if builds:
            for path in bundle.documents:
                builds.pop(path, None)
    for bundle in bundles:
        for path in _templates_in(bundle):
            builds.setdefault(path, [])
            if not bundle.is_loose_file:
                builds[path].append(bundle)
    return builds


def _templates_in(bundle: Bundle) -> Iterator[str]:
    if bundle.unread and not bundle.is_rendered:
        for skip in bundle.skips:
            if skip.kind is SkipKind.GO_TEMPLATE:
                yield skip.path


def _has_device_patches(files: Files, build: Bundle) -> bool:
    """Whether a build has a file with DRA text that is not one of its resources."""
    resources = {manifest.node.source.path for manifest in build.manifests}
    return any(mentions_claims(files, path) for path in build.documents if path not in resources)
