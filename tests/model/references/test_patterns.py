"""The indexes of names give the answers of `could_become`."""

import random

from dralint.model.references.patterns import KnownNames, Patterns
from dralint.source.placeholders import could_become

TEXTS = ["a", "-", "gpu", "-gpu", "team"]


def random_names(rng, parts, count):
    return {"".join(rng.choices(parts, k=rng.randint(1, 4))) for _ in range(count)}


def test_both_agree_with_trying_each_pair():
    rng = random.Random(1)
    for _ in range(50):
        patterns = random_names(rng, [*TEXTS, "${A}", "{{ .b }}"], 20)
        names = random_names(rng, TEXTS, 20)
        for name in names | patterns:
            expected = sorted(pattern for pattern in patterns if could_become(pattern, name))
            assert sorted(Patterns(patterns).that_could_become(name)) == expected
        for pattern in patterns:
            assert KnownNames(names).has_match_for(pattern) == any(could_become(pattern, name) for name in names)
