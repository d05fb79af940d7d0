"""The bundled rules/ and schemas/ folders: inside the package when installed, beside it in a checkout."""

import json
import os
from functools import cache
from typing import Any

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_INSTALLED = os.path.join(_PACKAGE, "_data")
_HOME = _INSTALLED if os.path.isdir(_INSTALLED) else os.path.dirname(_PACKAGE)


def read(path: str) -> str:
    with open(os.path.join(_HOME, path), encoding="utf-8") as file:
        return file.read()


def names(folder: str, suffix: str) -> list[str]:
    """The files of one type in a bundled folder, without their suffix."""
    listed = os.listdir(os.path.join(_HOME, folder))
    return sorted(name.removesuffix(suffix) for name in listed if name.endswith(suffix))


@cache
def table(name: str) -> Any:
    """A JSON file under schemas/. The result is shared, so callers must not change it."""
    return json.loads(read(f"schemas/{name}.json"))
