"""Seeded CEL selectors, right and wrong, for one device."""

from tests.support import objects as o

A, Q = "device.attributes['gpu.nvidia.com']", "device.capacity['gpu.nvidia.com']"
DEVICE = o.device(
    "gpu-0", "81559Mi", {"type": "gpu", "name": "NVIDIA H100 80GB", "index": 3, "ecc": True, "addr": "10.1.2.3"}
)
DEVICE["attributes"]["version"] = {"version": "580.65.6"}
_GRAMMAR = {
    "S": [
        *(
            f"{A}.type",
            f"{A}.name",
            f"{A}['name']",
            f"{A}.addr",
            "device.driver",
            "'gpu'",
            "'H100'",
            "''",
            "'580.65.6'",
            "'3'",
            "'40Gi'",
        ),
        *(
            f"{A}.?name.orValue(<S>)",
            f"{A}.?nope.orValue('x')",
            f"{A}[?'type'].value()",
            "<S>.lowerAscii()",
            "<S>.upperAscii()",
            "(<S> + <S>)",
        ),
        *(
            "<S>.replace(' ', '-')",
            "<S>.substring(<I>)",
            "<S>.trim()",
            "<S>.find('[0-9]+')",
            "string(<I>)",
            "string(<S>)",
            "<L>[<I>]",
            "<L>.join('-')",
        ),
        *(
            "<S>.charAt(<I>)",
            "(<B> ? <S> : <S>)",
            "'%s'.format([<S>])",
            "<L>.min()",
            "<L>.first().orValue('')",
            "url('https://a.com:8/b').getHost()",
        ),
    ],
    "I": [
        *(
            f"{A}.index",
            "0",
            "1",
            "3",
            "-1",
            "16",
            "size(<S>)",
            "<S>.size()",
            "<L>.size()",
            "(<I> + <I>)",
            "(<I> / <I>)",
            "(<I> % 2)",
            "int(<S>)",
        ),
        *(
            "<Q>.compareTo(<Q>)",
            "<V>.compareTo(<V>)",
            "<V>.major()",
            "<Q>.asInteger()",
            "sign(<Q>)",
            "<S>.indexOf(<S>)",
            "[<I>, <I>].sum()",
        ),
        *(f"size({A})", f"{A}.?index.orValue(0)", "<L>.indexOf(<S>)", "duration('90m').getHours()", "ip(<S>).family()"),
    ],
    "Q": [
        f"{Q}.memory",
        f"{Q}['memory']",
        "quantity('40Gi')",
        "quantity('81559Mi')",
        "quantity(<S>)",
        "<Q>.add(<Q>)",
        "<Q>.sub(<I>)",
        f"{Q}.?nope.orValue(quantity('0'))",
    ],
    "V": [f"{A}.version", "semver('580.65.6')", "semver('570.0.0')", "semver(<S>)", "semver('v570.1', true)"],
    "L": [
        "['gpu', 'mig']",
        "[<S>]",
        "[<S>, <S>]",
        "[]",
        "<S>.split(' ')",
        "<S>.findAll('[0-9]+')",
        "<L>.map(x, x + 'a')",
        "<L>.filter(x, x != <S>)",
        f"{A}.map(k, k)",
        "(<L> + <L>)",
    ],
    "X": [
        f"{A}.nope",
        f"{A}.ecc",
        "device.attributes['b.com'].x",
        "null",
        "1.5",
        "3u",
        "3.0",
        A,
        f"{A}.?type",
        "dyn(<S>)",
        *["<S>", "<I>", "<Q>", "<V>", "<L>", "<B>"],
    ],
    "B": [
        *(
            f"{A}.ecc",
            "true",
            "false",
            f"has({A}.type)",
            f"has({A}.nope)",
            f"<S> in {A}",
            "'b.com' in device.attributes",
            f"{A}.?name.hasValue()",
        ),
        *(
            "<S> == <S>",
            "<S> != <S>",
            "<S> < <S>",
            "<I> == <I>",
            "<I> >= <I>",
            "<X> == <X>",
            "<X> != <X>",
            "<X> > <X>",
            "<Q> == <Q>",
            "<V> == <V>",
            "<Q> != <Q>",
        ),
        *(
            "<S>.contains(<S>)",
            "<S>.startsWith(<S>)",
            "<S>.endsWith(<S>)",
            "<S>.matches('^N.*[0-9]+')",
            "<S>.matches(<S>)",
            "<S> in <L>",
            "<X> in <L>",
            "<I> in [1, 3]",
        ),
        *(
            "<Q>.isGreaterThan(<Q>)",
            "<V>.isLessThan(<V>)",
            "<Q>.isInteger()",
            "isQuantity(<S>)",
            "isSemver(<S>)",
            "isIP(<S>)",
            "cidr('10.0.0.0/8').containsIP(<S>)",
        ),
        *(
            "(<B> && <B>)",
            "(<B> || <B>)",
            "!(<B>)",
            "(<B> ? <B> : <B>)",
            "<L>.exists(x, x == <S>)",
            "<L>.all(x, <S>.contains(x))",
            "<L>.exists_one(x, <B>)",
        ),
        *(
            f"{A}.exists(k, v, k == <S> && v == <X>)",
            f"cel.bind(g, {A}, g.name.contains(<S>) && <B>)",
            "cel.bind(s, <S>, s.matches('a'))",
        ),
        *(
            "sets.contains(<L>, <L>)",
            "sets.intersects(<L>, <L>)",
            "<L>.isSorted()",
            "type(<X>) == string",
            "{'gpu': true}[<S>]",
            "format.dns1123Label().validate(<S>).hasValue()",
        ),
    ],
}


def expression(rng, symbol="B", depth=3):
    choices = _GRAMMAR["X" if rng.random() < 0.04 else symbol]
    text = rng.choice([each for each in choices if depth > 0 or not any(f"<{s}>" in each for s in _GRAMMAR)])
    for each in _GRAMMAR:
        while f"<{each}>" in text:
            text = text.replace(f"<{each}>", expression(rng, each, depth - rng.randint(1, 3)), 1)
    return text
