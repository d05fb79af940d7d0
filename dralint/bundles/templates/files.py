"""Makes a bundle of one file that is not applied as it stands."""

import os
from collections.abc import Iterator

from dralint.bundles.builder import BundleBuilder
from dralint.bundles.repository import Repository
from dralint.bundles.templates.blocks import Blocks, margin_of, markdown_blocks, script_blocks
from dralint.bundles.templates.reader import LiteralReader
from dralint.bundles.tool import DeployTool, Leftovers
from dralint.doubt import Doubt
from dralint.skips import Skip, SkipKind, skip_at, skip_file
from dralint.source.document import TextRange
from dralint.source.dra_text import find_markers
from dralint.source.manifest import objects_in
from dralint.source.nodes import YamlNode
from dralint.source.text import Source


def read_source(repository: Repository, path: str) -> Source:
    return Source.decode(path, repository.files.read(path) or b"")


def read_template(
    repository: Repository, tool: DeployTool, path: str, *, is_in_a_build: bool, may_be_patched: bool
) -> Leftovers:
    """A template outside any chart. One that a build lists may be a patch, and has objects around it."""
    source = read_source(repository, path)
    may_be_patch = is_in_a_build or "patch" in os.path.basename(path).lower()
    reader = LiteralReader(source, repository.files.prefilter, holds_fragments=may_be_patch)
    reader.read_file()
    if not reader.objects:
        return Leftovers(skips=[skip_file(SkipKind.GO_TEMPLATE, path)], unread=[source])

    builder = BundleBuilder(tool, path)
    if is_in_a_build:
        builder.doubt |= Doubt.UNSEEN_OBJECTS
    manifests = reader.add_to(builder, doubt=Doubt.UNSEEN_CHANGE if may_be_patched else Doubt.NONE)
    skip = skip_file(SkipKind.ONLY_LITERAL_TEXT, path, advice="render it, and pipe the result to `dralint check -`")
    return Leftovers(skips=[skip], unread=[source], bundles=[builder.finish(manifests)])


def read_examples(repository: Repository, tool: DeployTool, path: str, *, is_markdown: bool) -> Leftovers:
    """The code blocks of a Markdown file, or the heredocs of a script or of Terraform."""
    source = read_source(repository, path)
    blocks = markdown_blocks(source.text) if is_markdown else script_blocks(source.text)
    if not is_markdown and not blocks.ranges:
        return Leftovers(skips=[skip_file(SkipKind.NO_HEREDOC, path)])
    return _read_blocks(repository, tool, source, blocks)


def read_config_maps(repository: Repository, tool: DeployTool, path: str) -> Leftovers:
    """The whole manifests in the strings of a file's ConfigMaps."""
    document = repository.files.document(path)
    if document is None:
        return Leftovers()
    source = document.source
    strings = [node for node in _strings_with_manifests(document.roots) if find_markers(node.written)]
    if not strings:
        return Leftovers()

    ranges = []
    skips = []
    for node in strings:
        header_end = source.text.find("\n", node.start, node.end)
        if source.text.startswith("|", node.start) and header_end >= 0:
            ranges.append(TextRange(header_end + len("\n"), node.end))
        else:
            skips.append(skip_at(SkipKind.EMBEDDED_YAML_NOT_READ, node))
    leftovers = _read_blocks(repository, tool, source, Blocks(source.text, ranges))
    embedded_text = Source(path, "\n---\n".join(node.written for node in strings))
    return leftovers._replace(skips=[*skips, *leftovers.skips], unread=[embedded_text])


def _strings_with_manifests(roots: list[YamlNode]) -> Iterator[YamlNode]:
    for node in objects_in(roots):
        if node.get("kind").value != "ConfigMap":
            continue
        for string in node.get("data").children:
            keys = set(map(_top_level_key, string.written.splitlines()))
            if "apiVersion" in keys and "kind" in keys:
                yield string


def _top_level_key(line: str) -> str:
    """Of a line of YAML or JSON. An indented key keeps its indentation."""
    key, _, _ = line.lstrip('{"').partition(":")
    return key.rstrip('"')


def _read_blocks(repository: Repository, tool: DeployTool, source: Source, blocks: Blocks) -> Leftovers:
    reader = LiteralReader(source, repository.files.prefilter, holds_fragments=True)
    skips = []
    for part in blocks.ranges:
        block = blocks.text[part.start : part.end]
        if not reader.mentions_claims(block):
            continue
        unread_count = len(reader.unread_offsets)
        reader.read_part(blocks.text, part, margin=margin_of(blocks.text, part), is_example=True)
        if len(reader.unread_offsets) > unread_count and "apiVersion:" in block:
            line = source.position(part.start).line
            skips.append(Skip(SkipKind.EMBEDDED_YAML_NOT_READ, source.path, line, details=()))

    builder = BundleBuilder(tool, source.path)
    builder.doubt |= Doubt.UNSEEN_OBJECTS
    return Leftovers(skips=skips, bundles=[builder.finish(reader.add_to(builder))])
