"""Holds edited files in memory, where they can be linted and taken back, until they are saved."""

import os
from collections.abc import Iterable
from enum import IntEnum

from dralint.bundles.kustomize.kustomization import FILE_NAMES
from dralint.edits import Edit
from dralint.fixes.draft import Draft
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.source.files import Files
from dralint.source.nodes import YamlNode
from dralint.source.text import Span
from dralint.source.writing import FileChange, write_changes

Changes = dict[str, FileChange]
"""The change to each file, by its path with links resolved."""


class Batch:
    """Edits and new files that were all worked out from the same state of the project."""

    def __init__(self, files: Files, *, edits_shared_text: bool = False) -> None:
        """`Draft` explains `edits_shared_text`."""
        self.files = files
        self._edits_shared_text = edits_shared_text
        self.drafts: dict[str, Draft] = {}
        self.new_files: dict[str, bytes] = {}
        self._links_by_target: dict[str, list[str]] = {}
        for link, target in files.links.items():
            self._links_by_target.setdefault(target, []).append(link)

    def names_of(self, path: str) -> list[str]:
        """The paths in the project that stand for the same file as this one, which is among them."""
        target = self.files.links.get(path, path)
        links = self._links_by_target.get(target, [])
        if target == path or target in self.files.paths():
            return [target, *links]
        return links

    def draft(self, path: str) -> Draft:
        """A file with several names is edited under the first one that is asked for."""
        if path not in self.drafts:
            if any(name in self.drafts for name in self.names_of(path)):
                raise Declined(ReasonKind.CHANGED_BY_OTHER_EDIT)
            if not self.files.may_write(path):
                raise Declined(ReasonKind.OUTSIDE_PROJECT)
            document = self.files.document(path) if path in self.files.paths() else None
            if document is None or document.error:
                raise Declined(ReasonKind.OUTSIDE_PROJECT)
            self.drafts[path] = Draft(document, edits_shared_text=self._edits_shared_text)
        return self.drafts[path]

    def written(self, node: YamlNode) -> YamlNode:
        """A node as its file has it, before any patch or variable. Raises Declined if it cannot be edited."""
        return self.way_to(node.span)[-1]

    def way_to(self, span: Span) -> list[YamlNode]:
        """See `Draft.way_to`. A file with several names is always read under the first."""
        first_name, *_ = self.names_of(span.source.path) or [span.source.path]
        return self.draft(first_name).way_to(span)

    def apply(self, edits: Iterable[Edit]) -> None:
        """Make all of the edits, or raise Declined and make none."""
        drafts_and_edits = [(self.draft(edit.node.source.path), edit) for edit in edits]
        texts_before = {draft: dict(draft.new_texts) for draft, _ in drafts_and_edits}
        try:
            for draft, edit in drafts_and_edits:
                draft.apply(edit)
        except Declined:
            for draft, texts in texts_before.items():
                draft.new_texts = texts
            raise

    def clear(self) -> None:
        """Forget all edits and new files. The drafts stay, so that no file has to be indexed again."""
        for draft in self.drafts.values():
            draft.new_texts.clear()
        self.new_files.clear()

    def contents(self) -> dict[str, bytes]:
        """The content of each edited or new file."""
        edited = {path: draft.source.encode(draft.text) for path, draft in self.drafts.items() if draft.new_texts}
        return edited | self.new_files


class Workspace:
    """The project's files as the linter sees them, with batches put on top. The disk is not touched."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._originals: dict[str, bytes | None] = {}
        self._before_last_put: dict[str, bytes | None] = {}

    def put(self, batch: Batch) -> None:
        """An edit shows under every name that links give to its file."""
        self.keep()
        for path, content in batch.contents().items():
            # The disk may have changed since the file was parsed, and `save` has to notice that.
            source = batch.drafts[path].source if path in batch.drafts else None
            before = source.encode(source.text) if source else None
            for name in batch.names_of(path):
                self._before_last_put[name] = before
                self._originals.setdefault(name, before)
                self._files.replace(name, content)

    def take_back(self) -> None:
        """Undo the last `put`, unless it was kept."""
        for path, content in self._before_last_put.items():
            self._files.replace(path, content)
        self.keep()

    def keep(self) -> None:
        self._before_last_put = {}

    def changes(self) -> Changes:
        changes = {}
        for path, original in self._originals.items():
            current = self._files.read(path)
            if current is not None and current != original:
                changes[self._files.links.get(path, path)] = FileChange(old=original, new=current)
        return changes


def save(changes: Changes) -> None:
    """Write the files in an order in which the work can stop at any point, and leave every workload whole."""

    def turn(path: str) -> _Turn:
        if changes[path].old is None:
            return _Turn.NEW_FILE
        if os.path.basename(path) in FILE_NAMES:
            return _Turn.KUSTOMIZATION
        return _Turn.OTHER

    write_changes({path: changes[path] for path in sorted(changes, key=turn)})


class _Turn(IntEnum):
    """A new file is there before a kustomization lists it, and is listed before a workload names its objects."""

    NEW_FILE = 1
    KUSTOMIZATION = 2
    OTHER = 3
