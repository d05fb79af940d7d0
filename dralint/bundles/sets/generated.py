"""What goes into a set's template, and what comes out."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dralint import limits
from dralint.doubt import Doubt
from dralint.go_template.budget import OverBudgetError
from dralint.go_template.values import ANY_OTHER_KEY
from dralint.skips import Skip
from dralint.source.document import Document
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode


class Row(NamedTuple):
    """One set of parameters, with which the template is filled once."""

    parameters: YamlNode
    documents: tuple[Document, ...] = ()
    """The files that supplied them, apart from the set's own."""


UNKNOWN_ROW = Row(ABSENT.with_value(ANY_OTHER_KEY))
"""It stands for any number of rows that are not in view, so that what does not depend on them is still checked."""


class Generated(NamedTuple):
    """The objects of one bundle that a set makes."""

    label: str
    manifests: Sequence[Manifest] = ()
    parameter_files: Sequence[Document] = ()
    """The files that hold nothing but parameters. They mean nothing by themselves."""
    doubt: Doubt = Doubt.NONE
    skips: Sequence[Skip] = ()


def check_row_count(count: int) -> None:
    if count > limits.SET_ROWS:
        raise OverBudgetError(f"it has more than {limits.SET_ROWS:,} sets of parameters, dralint's limit")


def generated_manifest(node: YamlNode, owner: Manifest, row: Row) -> Manifest:
    paths = [owner.node.source.path, *(document.source.path for document in row.documents), *owner.include_chain]
    return Manifest(
        node,
        include_chain=tuple(dict.fromkeys(paths)),
        patches=owner.patches,
        doubt=owner.doubt,
        embedded_in=owner,
    )


def only_parameters(documents: Iterable[Document]) -> list[Document]:
    """A generator may also match manifests or values files, and those are still checked as what they are."""
    return [document for document in documents if not _is_manifest_or_values(document)]


def _is_manifest_or_values(document: Document) -> bool:
    if "values" in os.path.basename(document.source.path).lower():
        return True
    return any(root.get("kind").present or root.get("apiVersion").present for root in document.roots)
