"""The API server's answer for one object, and the reporter through which this package writes it."""

from dralint.admission.rules import FEATURE_GATE, INVALID_VALUE, UNKNOWN_FIELD
from dralint.catalog import Effect, Rule, Severity
from dralint.doubt import Doubt
from dralint.kube.release import Release
from dralint.problems import Fix, Problem
from dralint.schema_validation.errors import SchemaError
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import Span, SpanId


class AdmissionResult:
    """The problems that the API server of one release would find in one object."""

    def __init__(self, manifest: Manifest, release: Release) -> None:
        self.manifest = manifest
        self.release = release
        self.problems: list[Problem] = []
        self._doubt = Doubt.NONE

    @property
    def doubt(self) -> Doubt:
        """What the problems leave unknown about the object.

        A layout mistake with only one possible fix causes no doubt, because the object is read as it was meant.
        """
        return self._doubt

    @property
    def refuses(self) -> bool:
        """Whether the object is certain not to be stored."""
        if self._doubt.has_any(Doubt.INVALID):
            return True
        for problem in self.problems:
            if problem.rule is not FEATURE_GATE and problem.severity is not Severity.WARNING:
                return True
        return False


class Reporter:
    """Adds problems to an `AdmissionResult`, and keeps one mistake from being reported twice.

    Only this package uses it.
    """

    def __init__(self, result: AdmissionResult) -> None:
        self.manifest = result.manifest
        self.release = result.release
        self._result = result
        self._has_schema_errors = False
        self._mappings_with_unknown_fields: set[SpanId] = set()

    @property
    def is_valid_so_far(self) -> bool:
        """False after any mistake with more than one possible fix. Such a mistake may also break references."""
        return Doubt.INVALID not in self._result.doubt

    @property
    def has_schema_errors(self) -> bool:
        """Whether a field is unknown, or a value has the wrong type."""
        return self._has_schema_errors

    def report(
        self,
        rule: Rule,
        span: Span,
        message: str,
        *,
        help: str = "",
        fix: Fix | None = None,
        severity: Severity | None = None,
        effect: Effect | None = None,
        doubt: Doubt = Doubt.NONE,
    ) -> None:
        """Add a problem. `doubt` is what this problem leaves unknown about the object."""
        problem = Problem(
            rule, span, message, manifest=self.manifest, help=help, fix=fix, severity=severity, effect=effect
        )
        self._result.problems.append(problem)
        self._result._doubt |= doubt

    def give_up(self) -> None:
        """Record that the object cannot be validated, so that no check relies on its content."""
        self._result._doubt |= Doubt.INVALID

    def invalid_value(self, node: YamlNode, message: str, *, help: str = "", fix: Fix | None = None) -> None:
        """Report a wrong value, and point at the value."""
        self.report(INVALID_VALUE, node.head_span, message, help=help, fix=fix, doubt=Doubt.INVALID)

    def invalid_field(self, node: YamlNode, message: str, *, help: str = "") -> None:
        """Report a field that is wrong as a whole, and point at its key."""
        self.report(INVALID_VALUE, node.key_span, message, help=help, doubt=Doubt.INVALID)

    def missing(self, parent: YamlNode, message: str, *, help: str = "") -> None:
        """Report that `parent` lacks something, unless that may have another cause."""
        if parent.present and not parent.is_map:
            return  # It is a placeholder, or its wrong type has been reported.
        if self.manifest.node.source.may_have_more_fields(parent.start if parent.is_map else None):
            return  # A template may add it, or an example has left it out.
        if parent.span.identity in self._mappings_with_unknown_fields:
            return  # The missing field is probably there, with a typo that has been reported.
        span = parent.key_span if parent.source.text else self.manifest.name_node.span
        self.report(INVALID_VALUE, span, message, help=help, doubt=Doubt.INVALID)

    def schema_error(self, error: SchemaError, *, help: str, fix: Fix | None = None) -> None:
        """Report an unknown field, or a value of the wrong type."""
        self._has_schema_errors = True
        rule = INVALID_VALUE
        if error.unknown_field:
            rule = UNKNOWN_FIELD
            self._mappings_with_unknown_fields.add(error.unknown_field.parent.span.identity)
        self.report(rule, error.span, error.message, help=help, fix=fix, doubt=Doubt.INVALID)
