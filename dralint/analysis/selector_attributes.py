"""Finds the mistakes in a selector that show without a device: from its literals, and from its driver's profile."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from dralint.cel import analysis, operators
from dralint.cel.advice import Advice, Replacement, advise
from dralint.cel.analysis import FULL_PATH_LENGTH, Access
from dralint.cel.errors import CelError, ErrorCode, Undecided
from dralint.cel.evaluator import evaluate
from dralint.cel.selector import Program
from dralint.cel.tree import Call, Expr, Identifier, Literal, Select
from dralint.cel.values import Quantity, type_name
from dralint.kube import semver
from dralint.model.clusters.drivers import SHARED_ATTRIBUTES, SHARED_DOMAIN, Profile
from dralint.words import closest, join_words, quote

_SAMPLE_VALUES = {"string": "1", "int": 1, "bool": True, "version": semver.parse("1.0.0"), "quantity": Quantity(1)}
_OTHER_FIELD = {"attributes": "capacity", "capacity": "attributes"}
_PARSING_FUNCTIONS = ("quantity", "semver", "ip", "cidr", "url")
_MAX_NAMES_IN_ADVICE = 14


class SelectorFault(NamedTuple):
    """A mistake in a selector that compiles."""

    at: Expr
    message: str
    advice: Advice
    fails: bool = True
    """False if the expression is merely never true."""
    certain: bool = False
    """It does not rest on the driver's profile, which may be out of date."""
    is_unlisted: bool = False
    """All that speaks against the name is that the profile does not list it."""


@lru_cache(maxsize=4096)
def find_fault(program: Program, profile: Profile | None, class_name: str | None) -> SelectorFault | None:
    """The first fault that no other part of the expression makes up for."""
    assert program.tree
    faults = {fault.at: fault for fault in _invalid_literals(program.tree, program.text)}
    for fault in _attribute_faults(program, profile, class_name):
        faults.setdefault(fault.at, fault)
    failing = {fault.at for fault in faults.values() if fault.fails}
    if decisive := analysis.decisive_failure(program.tree, failing):
        return faults[decisive]
    clauses = {clause.written for clause in program.clauses}
    for fault in faults.values():
        if not fault.fails and fault.at in clauses:
            return fault
    return None


def replace_name_advice(program: Program, at: Expr, old: str, new: str, help: str) -> Advice:
    """Advice that replaces the last `old` inside a node."""
    start = program.text.rfind(old, at.extent.start, at.extent.end)
    if start < 0:
        return Advice(help)
    return Advice(help, Replacement(start, start + len(old), new))


def missing_name_advice(
    program: Program, access: Access, names: Collection[str], is_in: Callable[[str], bool]
) -> Advice:
    """Advice on a name that is not among `names`. `is_in` says whether `attributes` or `capacity` has it."""
    field, domain, name = access.path
    other_field = _OTHER_FIELD[field]
    if is_in(other_field):
        return replace_name_advice(program, access.expr, field, other_field, f"{name} is in device.{other_field}")
    if name in SHARED_ATTRIBUTES and domain != SHARED_DOMAIN:
        return replace_name_advice(
            program, access.expr, domain, SHARED_DOMAIN, f"{name} is in the domain {SHARED_DOMAIN}"
        )
    if meant := closest(name, names):
        return replace_name_advice(program, access.expr, name, meant, f"did you mean {quote(meant)}?")
    if not names:
        return Advice("")
    return Advice(f"there are {join_words(names, most=_MAX_NAMES_IN_ADVICE)}; or test for it first with has()")


def _invalid_literals(tree: Expr, text: str) -> Iterator[SelectorFault]:
    """Calls such as `quantity('16GB')`, which the API server accepts and which fail on every device."""
    for node in tree.walk():
        if node.is_call(*_PARSING_FUNCTIONS) and all(isinstance(arg, Literal) for arg in node.args):
            try:
                evaluate(node, {})
            except CelError as error:
                yield SelectorFault(node, error.message, advise(error, text), certain=True)


def _attribute_faults(program: Program, profile: Profile | None, class_name: str | None) -> Iterator[SelectorFault]:
    if _may_be_for_another_driver(program, profile):
        return
    tested_paths = {access.path for access in program.accesses if access.is_presence_test}
    for access in program.accesses:
        if len(access.path) != FULL_PATH_LENGTH or access.is_presence_test:
            continue
        field, domain, _name = access.path
        is_guarded = access.path in tested_paths or (field, domain) in tested_paths
        fault = None if is_guarded else _missing_name(program, access, profile, class_name)
        if fault is None and profile:
            fault = _wrong_type(program, access, profile)
        if fault:
            yield fault


def _may_be_for_another_driver(program: Program, profile: Profile | None) -> bool:
    """A selector that looks at `device.driver` may use each attribute only with the driver that has it."""
    expected_driver = profile.driver if profile else None
    return ("driver",) in program.paths and program.driver != expected_driver


def _missing_name(
    program: Program, access: Access, profile: Profile | None, class_name: str | None
) -> SelectorFault | None:
    field, domain, name = access.path
    if "/" in domain:
        advice = advise(CelError("", access.expr), program.text)
        message = f"{quote(domain)} is not a domain, so it has no key {quote(name)}"
        return SelectorFault(access.expr, message, advice, certain=True)
    if profile is None:
        return None
    if domain != profile.driver:
        return _wrong_domain(program, access, profile)
    if profile.type_of(field, name):
        return _wrong_class(access, profile, class_name)
    noun = "attribute" if field == "attributes" else "capacity"
    if name in profile.removed:
        advice = Advice(f"it was removed from the driver in {profile.removed[name]}")
    else:
        advice = missing_name_advice(
            program, access, profile.published[field], lambda other: name in profile.published[other]
        )
        if advice.replacement is None:
            message = f"dralint does not know the {noun} {quote(name)} of the driver {profile.driver}"
            return SelectorFault(access.expr, message, advice, is_unlisted=True)
    return SelectorFault(access.expr, f"the driver {profile.driver} publishes no {noun} {quote(name)}", advice)


def _wrong_domain(program: Program, access: Access, profile: Profile) -> SelectorFault | None:
    field, domain, name = access.path
    driver = profile.driver
    if domain == SHARED_DOMAIN and _may_be_standard_name(profile, field, name):
        return None
    looks_like_driver = domain in profile.classes or closest(domain, [driver]) or driver.endswith(f".{domain}")
    if profile.other_domains and not looks_like_driver:
        return None
    advice = replace_name_advice(program, access.expr, domain, driver, f"the domain is the driver's name, {driver}")
    return SelectorFault(
        access.expr, f"the driver {driver} publishes no {quote(name)} in the domain {quote(domain)}", advice
    )


def _may_be_standard_name(profile: Profile, field: str, name: str) -> bool:
    """Kubernetes keeps adding names to its own domain, so only a name known to be the driver's is a mistake there."""
    if name in (*SHARED_ATTRIBUTES, "numaNode") or "*" in profile.published[field]:
        return True
    return not profile.type_of(field, name) and name not in profile.removed


def _wrong_class(access: Access, profile: Profile, class_name: str | None) -> SelectorFault | None:
    """Some names are published only by the devices of some of the driver's classes."""
    *_, name = access.path
    classes = profile.only_in.get(name)
    if not classes or class_name in classes or class_name not in profile.classes:
        return None
    advice = Advice(f"use the class {join_words(classes, last='or')}")
    return SelectorFault(access.expr, f"devices of class {class_name} have no {quote(name)}", advice)


def _wrong_type(program: Program, access: Access, profile: Profile) -> SelectorFault | None:
    attribute_type = _attribute_type(access, profile)
    if attribute_type not in _SAMPLE_VALUES:
        return None
    *_, name = access.path
    article = "an" if attribute_type == "int" else "a"
    fact = f"{name} is {article} {attribute_type}"
    operation = access.parent
    if operation is None or operation.is_call(operators.AND, operators.OR, operators.NOT):
        if attribute_type == "bool":
            return None
        return SelectorFault(access.expr, f"{fact}, not true or false", Advice("compare it with something"))
    return _try_operation(program.text, operation, access.expr, _SAMPLE_VALUES[attribute_type], fact)


def _attribute_type(access: Access, profile: Profile) -> str | None:
    field, domain, name = access.path
    if domain == SHARED_DOMAIN:
        return SHARED_ATTRIBUTES.get(name)
    return profile.type_of(field, name) if domain == profile.driver else None


def _try_operation(text: str, operation: Expr, attribute: Expr, sample: object, fact: str) -> SelectorFault | None:
    """Run the operation with a sample value in place of the attribute. `fact` says what type that has."""
    other_operands = [arg for arg in operation.args if arg is not attribute]
    trial = _with_sample(operation, attribute, sample)
    if trial is None or any(map(_uses_a_variable, other_operands)):
        return None
    try:
        evaluate(trial, {})
        if not operation.is_call(operators.EQUALS, operators.IN):
            return None
        (other_operand,) = other_operands
        other_types = _types_that_never_equal(sample, evaluate(other_operand, {}))
    except Undecided:
        return None
    except CelError as error:
        if error.at is not trial or error.code not in (ErrorCode.NO_OVERLOAD, ErrorCode.NO_SUCH_KEY):
            return None
        return SelectorFault(operation, f"{fact}, and {error.message}", _advice_on_types(text, operation, sample))
    if not other_types:
        return None
    return _never_equal(text, operation, sample, fact, other_types)


def _never_equal(text: str, operation: Expr, sample: object, fact: str, other_types: list[str]) -> SelectorFault:
    advice = _advice_on_types(text, operation, sample)
    if not advice.help:
        advice = Advice("add quotes" if isinstance(sample, str) else "remove the quotes")
    return SelectorFault(
        operation, f"{fact}, so it never equals a {join_words(other_types, last='or')}", advice, fails=False
    )


def _with_sample(operation: Expr, attribute: Expr, sample: object) -> Expr | None:
    stand_in = Literal(attribute.extent, sample)
    if isinstance(operation, Select):
        return Select(operation.extent, stand_in, operation.field)
    if isinstance(operation, Call):
        args = [stand_in if arg is attribute else arg for arg in operation.args]
        return Call(operation.extent, operation.function, args, is_method=operation.is_method)
    return None


def _uses_a_variable(expr: Expr) -> bool:
    return any(isinstance(node, Identifier) for node in expr.walk())


def _types_that_never_equal(sample: object, compared: object) -> list[str]:
    """The type of the compared value, or those of a list's items; none if any of them can equal the sample."""
    if isinstance(compared, dict):
        return []
    candidates = compared if isinstance(compared, list) else [compared]
    types = {type_name(candidate) for candidate in candidates}
    comparable = {"int", "uint", "double"} if type_name(sample) == "int" else {type_name(sample)}
    return sorted(types) if types.isdisjoint(comparable) else []


def _advice_on_types(text: str, operation: Expr, sample: object) -> Advice:
    return advise(CelError("", operation), text, left_type=type_name(sample))
