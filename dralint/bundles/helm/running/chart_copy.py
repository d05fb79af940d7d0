"""The private copy of a chart that helm is given."""

import hashlib
import os
import re
from collections.abc import Iterable

from dralint.bundles.helm.chart_layout import SCHEMA_FILE, is_always_read, is_safe_name, is_template, name_in_own_chart
from dralint.bundles.helm.charts import VALUES_FILE
from dralint.bundles.helm.helmignore import IGNORE_FILE
from dralint.bundles.helm.running.markers import make_steady
from dralint.bundles.helm.snapshot import ChartSnapshot
from dralint.lazy_regex import lazy_regex

_USE_OF_FILES = lazy_regex(
    rb"""
      \.Files\b
      (?: \.(?:Get|GetBytes|Glob|Lines) \s+
          (?: " (?P<name> [\w./-]* ) | \( \s* printf \s+ " (?P<format> [\w./-]* ) )
      )?
    | "Files"
    """,
    re.VERBOSE,
)
_NEVER_COPIED = (
    SCHEMA_FILE,  # helm follows its `$ref` to any URL or file, and only newer versions have a flag against that.
    IGNORE_FILE,  # It has been applied, and would now apply to `file://` dependencies too.
)


def files_used_by(texts: Iterable[bytes]) -> frozenset[str]:
    """How the names begin that some templates may read through `.Files`. An empty string stands for any name."""
    prefixes: set[str] = set()
    for text in texts:
        if b"Files" in text:
            prefixes.update((use["name"] or use["format"] or b"").decode() for use in _USE_OF_FILES.finditer(text))
    return frozenset(prefixes)


class ChartCopy:
    """Holds only the files that can affect the output, so that a change to any other does not empty the cache."""

    def __init__(self, chart: ChartSnapshot, *, with_defaults: bool, used_by_values: frozenset[str]) -> None:
        self.chart = chart
        self._contents = _select_files(chart, used_by_values)
        self._contents.update(chart.rewritten)
        if not with_defaults:
            self._contents.pop(VALUES_FILE, None)
        self.digest = _digest(self._contents)

    def write(self, folder: str) -> None:
        """`folder` must not exist. Raises OSError, also for names that this file system cannot tell apart."""
        os.mkdir(folder)
        for name, data in self._contents.items():
            if is_template(name) or name_in_own_chart(name) == VALUES_FILE:
                data = make_steady(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            path = os.path.join(folder, *name.split("/"))
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "xb") as file:
                file.write(data)


def _select_files(chart: ChartSnapshot, used_by_values: frozenset[str]) -> dict[str, bytes]:
    others = {name: file.data for name, file in chart.files.items() if _may_be_copied(name)}
    selected = {name: others.pop(name) for name in list(others) if is_always_read(name)}
    prefixes = used_by_values | files_used_by(selected.values())
    while prefixes:  # A file that is passed to `tpl` may read further files.
        any_prefix = tuple(prefixes)
        used = {name: others.pop(name) for name in list(others) if name_in_own_chart(name).startswith(any_prefix)}
        selected.update(used)
        prefixes = files_used_by(used.values())
    return selected


def _may_be_copied(name: str) -> bool:
    own_name = name_in_own_chart(name)
    # helm takes any file directly under charts/ for a packed subchart.
    return is_safe_name(name) and own_name not in _NEVER_COPIED and not own_name.startswith("charts/")


def _digest(contents: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, data in sorted(contents.items()):
        digest.update(f"{name!a} {len(data)}\n".encode())
        digest.update(data)
    return digest.hexdigest()
