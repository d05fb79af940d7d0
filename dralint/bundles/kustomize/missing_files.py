"""Explains a name in a kustomization that leads to no file."""

import os

from dralint.bundles.kustomize.refusal import Refusal
from dralint.source.files import Files
from dralint.source.nodes import YamlNode
from dralint.spelling import Spelling
from dralint.words import quote


def explain_missing_file(files: Files, node: YamlNode, path: str) -> Refusal:
    name = quote(node.written)
    if files.tree.is_folder(path):
        return Refusal(node.head_span, f"{name} is a folder, and a file is needed here", "name a file")
    if files.tree.is_staged and not files.tree.exists(path) and os.path.exists(path):
        return Refusal(node.head_span, f"{name} is not staged", "add it with git add")
    intended = closest_file_name(files, path)
    help = f"did you mean {quote(intended)}?" if intended else "restore it"
    return Refusal(node.head_span, f"{name} does not exist", help)


def closest_file_name(files: Files, path: str) -> str | None:
    """The name in the same folder that a missing path may be a typo of."""
    folder, file_name = os.path.split(path)
    siblings = files.memo.get(("spelling", folder), lambda: Spelling(files.folders.entries(folder) or ()))
    return siblings.closest(file_name)
