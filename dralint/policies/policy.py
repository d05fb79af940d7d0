"""One policy: its settings, its page, and the problems that it reports."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from dralint.catalog import Effect, Rule, Severity
from dralint.config.settings import Config
from dralint.lazy_regex import lazy_regex
from dralint.policies.targets import PolicyTarget, TargetMatcher
from dralint.problems import Problem, Related, Size
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import Span
from dralint.words import shown_path

_DEFAULT_SUMMARY = "A policy of this project."
_MARKUP = lazy_regex(r"[\\`*_\[\]<>#|~&@$]|:(?=//)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= )", re.IGNORECASE)
"""What could begin emphasis, a link, an image, HTML or a list in Markdown."""
_SHORTEST_FENCE = "```"


class Policy:
    """An item of `policies` in the configuration."""

    def __init__(self, node: YamlNode, root: str, *, may_quote: bool = True) -> None:
        """`root` is the folder that its path patterns count from. With `may_quote`, its page shows its definition."""
        self._may_quote = may_quote
        self.node = node
        self.name = node.get("name").written
        self._match = TargetMatcher(node.get("match"), root)
        self._except = TargetMatcher(node.get("except"), root)

    @classmethod
    def all_of(cls, config: Config, root: str) -> list["Policy"]:
        return [cls(node, root, may_quote=node.source.path not in config.outside) for node in config.policies]

    @classmethod
    def binding_from_outside(cls, config: Config) -> list["Policy"]:
        """The policies of the projects around this one that cannot be suppressed."""
        policies = [policy for outer in config.outer for policy in cls.all_of(outer, outer.folder)]
        return [policy for policy in policies if not policy.rule.suppressible]

    def applies_to(self, target: PolicyTarget) -> bool:
        is_exempt = not self._except.is_empty and self._except.matches(target)
        return self._match.matches(target) and not is_exempt

    def strings(self, *keys: str) -> list[str]:
        """A setting that is a list of strings."""
        return [item.written for item in self.node.at(*keys).items]

    @property
    def message(self) -> str:
        return self.node.get("message").written

    def problem(
        self,
        span: Span,
        manifest: Manifest,
        *,
        detail: str = "",
        help: str = "",
        related: Sequence[Related] = (),
        sizes: tuple[Size, ...] = (),
    ) -> Problem:
        """The policy's own message comes before `detail`, and its own help replaces `help`."""
        return Problem(
            self.rule,
            span,
            ": ".join(part for part in (self.message, detail) if part),
            manifest=manifest,
            help=self.node.get("help").written or help,
            related=(Related(self.node.get("name").span, "the policy"), *related),
            sizes=sizes,
        )

    @cached_property
    def rule(self) -> Rule:
        summary = " ".join((self.node.get("description").written or self.message or _DEFAULT_SUMMARY).split())
        severity = Severity(self.node.get("severity").written or Severity.ERROR)
        suppressible = self.node.get("suppressible").value is not False
        return Rule(
            name=self.name,
            summary=summary,
            severity=severity,
            effect=Effect.POLICY,
            outcome="this breaks a policy of the project",
            page=self._page(summary, severity, suppressible=suppressible, escape=str),
            escaped_page=self._page(summary, severity, suppressible=suppressible, escape=_as_markdown_text),
            suppressible=suppressible,
        )

    def _page(self, summary: str, severity: Severity, *, suppressible: bool, escape: Callable[[str], str]) -> str:
        lines = [
            f"# {escape(self.name)}",
            "",
            escape(summary),
            "",
            f"- Severity: {severity}",
            f"- Effect: {Effect.POLICY}",
        ]
        if not suppressible:
            lines.append("- It cannot be suppressed.")
        if help := self.node.get("help").written:
            lines += ["", escape(help)]
        path = escape(shown_path(self.node.source.path))
        if self._may_quote:
            lines += ["", f"Defined in {path}:", "", *_fenced(self._definition())]
        else:
            lines += ["", f"Defined in {path}, at line {self.node.span.line}."]
        return "\n".join(lines) + "\n"

    def _definition(self) -> list[str]:
        """The policy's own lines in the configuration, without their indent."""
        indent = self.node.source.position(self.node.start).column - 1
        first_line, *other_lines = self.node.span.text.splitlines()
        return [first_line, *(line[indent:] if line[:indent].isspace() else line for line in other_lines)]


def _as_markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _fenced(lines: list[str]) -> list[str]:
    """A block of code that no line in it can close."""
    longest_run = max(re.findall("`+", "\n".join(lines)), default="")
    fence = max(_SHORTEST_FENCE, longest_run + "`")
    return [f"{fence}yaml", *lines, fence]
