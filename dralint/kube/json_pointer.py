"""JSON pointers such as `/spec/containers/0`, which are the paths of a JSON patch."""

from collections.abc import Iterable


def steps_of(pointer: str) -> list[str]:
    """Kustomize ignores what is before the first slash."""
    _, *steps = pointer.split("/")
    return [step.replace("~1", "/").replace("~0", "~") for step in steps]


def json_pointer(steps: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)
