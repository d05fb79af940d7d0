"""Replaces `${NAME}` in an object, as Flux's `postBuild` does.

Flux writes the object as YAML, substitutes in that text, and parses it again. So a value may change its type, lose
its quotes, or become a list. Here that is done for each value by itself, so that the value keeps its place.
"""

from dataclasses import replace
from typing import NamedTuple

from dralint.bundles.flux.envsubst import BadSubstitutionError, Expansion, expand
from dralint.bundles.flux.variables import Variables
from dralint.lazy_regex import lazy_regex
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode, wrap
from dralint.source.parsing.parser import parse
from dralint.source.placeholders import UNKNOWN
from dralint.source.scalars import scalar_value
from dralint.source.text import Source

OPT_OUT_KEY = "kustomize.toolkit.fluxcd.io/substitute"
_NEEDS_QUOTES = lazy_regex(r"""^[ #,\[\]{}&*!|>'"%@`]|^[-?:] |^---|^\.\.\.|:( |$)| #| $""")
_ONE_WORD = lazy_regex(r"(?:\w[\w./-]*)?")


class BadExpression(NamedTuple):
    """An expression that Flux cannot parse."""

    node: YamlNode
    expression: str


class BrokenYaml(NamedTuple):
    """A value that is not valid YAML once its variables are filled in."""

    node: YamlNode


class UnsetVariable(NamedTuple):
    """A variable that has neither a value nor a default."""

    node: YamlNode
    name: str


Fault = BadExpression | BrokenYaml | UnsetVariable


class Substituted(NamedTuple):
    """An object with its variables filled in. One whose value is not known stays as a placeholder."""

    manifest: Manifest
    faults: list[Fault]


def substitute(manifest: Manifest, variables: Variables) -> Substituted:
    if opts_out(manifest.node.get("metadata")):
        return Substituted(manifest, [])
    filler = _Filler(manifest.node, variables)
    return Substituted(replace(manifest, node=filler.fill(manifest.node)), filler.faults)


def substitute_in_values(values: YamlNode, variables: Variables) -> YamlNode:
    """For YAML that Flux sees as one string in a ConfigMap. Its quotes are a part of that string, and stay."""
    return _Filler(values, variables, keeps_quotes=True).fill(values)


def opts_out(metadata: YamlNode) -> bool:
    return "disabled" in (metadata.at("annotations", OPT_OUT_KEY).value, metadata.at("labels", OPT_OUT_KEY).value)


class _Filler:
    """Fills in the keys and values of one object."""

    def __init__(self, root: YamlNode, variables: Variables, *, keeps_quotes: bool = False) -> None:
        self._root = root
        self._variables = variables
        self._keeps_quotes = keeps_quotes
        self.faults: list[Fault] = []

    def fill(self, node: YamlNode, *, is_item: bool = False) -> YamlNode:
        if node.is_map:
            return node.with_value({self._fill_key(key, child): self.fill(child) for key, child in node.fields.items()})
        if node.is_list:
            return node.with_value([self.fill(item, is_item=True) for item in node.items])
        text = node.written
        if "${" not in text and "$$" not in text:
            return node
        if self._stays_a_string(node):
            text = self._expand(text, node).text
            return node.with_value(text if text.strip("\n") else "")  # A block of empty lines is empty.
        if not self._keeps_quotes and _NEEDS_QUOTES.search(text):
            text = "'" + text.replace("'", "''") + "'"
        return self._parse(self._expand(text, node), node, is_item=is_item)

    def _stays_a_string(self, node: YamlNode) -> bool:
        is_block = not node.written.isprintable()
        return is_block or (self._keeps_quotes and node.span.text.startswith(("'", '"', "|", ">")))

    def _fill_key(self, key: str, child: YamlNode) -> str:
        if "$" not in key:
            return key
        span = child.key_span
        return self._expand(key, YamlNode(key, span.source, span.start, span.end)).text

    def _expand(self, text: str, node: YamlNode) -> Expansion:
        try:
            expansion = expand(text, self._variables)
        except BadSubstitutionError as error:
            if not (error.is_open and self._has_another_brace(node)):
                self.faults.append(BadExpression(node, error.expression))
            return Expansion(UNKNOWN, is_known=False, unset=[])
        self.faults += [UnsetVariable(node, name) for name in dict.fromkeys(expansion.unset)]
        return expansion

    def _has_another_brace(self, node: YamlNode) -> bool:
        others = (other for other in self._root.descendants() if other is not node)
        return any("}" in other.written or other.value == {} for other in others)

    def _parse(self, expansion: Expansion, node: YamlNode, *, is_item: bool) -> YamlNode:
        text = expansion.text
        if _ONE_WORD.fullmatch(text):
            return node.with_value(scalar_value(text))
        if not expansion.is_known and not text.startswith(("'", '"')):
            return node.with_value(text)
        document = parse(Source("", f"- {text}\n" if is_item else f"key: {text}\n"))
        if document.error is None:
            return wrap(document.roots[0].children[0].plain(), like=node)
        if expansion.is_known:
            self.faults.append(BrokenYaml(node))
        return node.with_value(UNKNOWN)
