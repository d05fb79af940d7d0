"""Fuzz the CEL parser, the passes after it, or the regular expressions, with atheris. Install that first.

python scripts/fuzz_cel.py selector|regex -max_total_time=60
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["dralint"]):
    from dralint import limits
    from dralint.analysis.selector_attributes import find_fault
    from dralint.cel import syntax
    from dralint.cel.advice import advise
    from dralint.cel.errors import CelError, Undecided
    from dralint.cel.selector import compile_selector
    from dralint.cel.tree import Expr, extent
    from dralint.cel.values import Domains, Quantity
    from dralint.kube import go_regex
    from dralint.kube.release import Release
    from dralint.model.clusters.drivers import Drivers

DRIVER = "gpu.nvidia.com"
PROFILE = Drivers().by_name[DRIVER]
RELEASE = Release("1.35")
DEVICE = {
    "driver": DRIVER,
    "attributes": Domains({DRIVER: {"type": "gpu", "index": 1}}),
    "capacity": Domains({DRIVER: {"memory": Quantity(1024)}}),
}
SELECTOR_SEEDS = [
    "device.attributes['gpu.nvidia.com'].type == 'gpu' && !has(device.attributes.a.b) // a comment",
    "device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('1Gi')) >= 0 || semver('1.2.3').major() in [1,]",
    "cel.bind(g, device.attributes['gpu.nvidia.com'], g.?index.optMap(x, x + 1).orValue(0) < 0x2 ? true : false)",
    "{'a': 1u, ?'b': [2u][?0]}.exists(k, v, k.matches(r'^a\\d*$')) != [1.5e3, -.5].map(x, x > 0.0, x * 2.0).isSorted()",
    "b'\\xff\\101' + bytes('''\\u00e9\\n''') == b\"\" && [3, 1].sortBy(x, -x)[0] % 2 / 1 == int('1')",
    "a.B{c: null} == .d(timestamp('2024-01-01T00:00:00Z') - duration('1h'), url('/a').getQuery(), ip('::1'))",
]
REGEX_SEEDS = [r"(?i)^(?P<n>a+|b{1,3}?)*\b[^[:alpha:]\d-]\z", r"(?s:.)\p{Greek}\PL\Q.\E\x{41}\101(?m)$"]
REGEX_TEXT = "aab 1\nαé"


def check_extents(tree: Expr, text: str) -> None:
    for node in tree.walk():
        assert tree.extent.start <= node.extent.start < node.extent.end <= tree.extent.end <= len(text)


def fuzz_selector(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    with suppress(CelError, Undecided):
        check_extents(syntax.parse(text), text)
    program = compile_selector(text, RELEASE)
    outcome = program.run(DEVICE)
    if isinstance(outcome, CelError) and text.strip():
        start, end = extent(outcome.at, text)
        assert 0 <= start < end <= len(text)
        advise(outcome, text)
    if program.tree:
        find_fault(program, PROFILE, DRIVER)


def fuzz_regex(data: bytes) -> None:
    try:
        regex = go_regex.compile_regex(data.decode(errors="surrogateescape"))
        matches = list(regex.find_all(REGEX_TEXT, go_regex.StepBudget()))
    except (go_regex.InvalidRegexError, go_regex.RegexTooComplexError):
        return
    assert all(match in REGEX_TEXT for match in matches)


def main() -> None:
    targets = {"selector": (fuzz_selector, SELECTOR_SEEDS), "regex": (fuzz_regex, REGEX_SEEDS)}
    program_name, *args = sys.argv
    if not args or args[0] not in targets:
        sys.exit(__doc__)
    target_name, *fuzzer_options = args
    target, seeds = targets[target_name]
    # A run that uses up the real limits would take the time of thousands of others.
    limits.CEL_STEPS = 10_000
    limits.REGEX_STEPS = 10_000
    corpus = Path(tempfile.mkdtemp(prefix="dralint-corpus-"))
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    atheris.Setup([program_name, *fuzzer_options, str(corpus)], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
