"""A request names a class that does not exist."""

import re
from collections.abc import Iterator

from dralint.kube import names
from dralint.model.world import View
from dralint.problems import Fix, Problem, set_value
from dralint.words import closest, distance, quote, quoted, split_words


def check(view: View) -> Iterator[Problem]:
    world = view.world
    live = list(world.inventory.classes)
    for claim in view.claims:
        for option in () if claim.generated else claim.options:
            name = option.class_name
            if not name or names.subdomain(name) or name in live or world.class_might_exist(name):
                continue
            if not live and name in world.drivers.by_class:
                continue
            renamed = next((each.name for each in view.classes if name in each.manifest.former), None)
            known = [*live, *world.classes] if live else [*world.classes, *world.drivers.by_class]
            near = [each for each in known if _is_near(name, each)]
            meant = renamed or closest(name, near) or next(iter(near), None)
            if not meant and (not live or not view.bundle.complete):
                continue
            help = f"did you mean {quote(meant)}?" if meant else f"the cluster has {quoted(live)}"
            if renamed:
                help = f"Kustomize renames the class to {quote(renamed)}, but not this; add a nameReference"
            yield Problem(
                "unknown-device-class",
                option.class_node.span,
                f"{'the cluster has no' if live else 'there is no known'} DeviceClass {quote(name)}",
                help,
                claim.manifest,
                fix=Fix(f"name {quote(meant)}", (set_value(option.class_node, meant),))
                if meant and not renamed
                else None,
                severity="" if live else "warning",
            )


def _is_near(name: str, known: str) -> bool:
    if re.sub(r"\d", "", name) == re.sub(r"\d", "", known):  # a100 and a200 are two classes
        return False
    return distance(name, known, 2) <= 2 or split_words(name) == split_words(known)
