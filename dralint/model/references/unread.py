"""What the text of templates and broken files seems to define and to name."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from dralint.lazy_regex import lazy_regex
from dralint.model.references.patterns import Patterns
from dralint.source.placeholders import has_literal_part
from dralint.source.text import Source
from dralint.subsets import Groups, Numbered, Subset

_DEFINES_A_CLAIM = lazy_regex(r"""kind["']?: *["']?(?:ResourceClaim|ComputeDomain)""")
_TEMPLATED_NAME = lazy_regex(r"""^ *name: *(?! )["']?(.*\}[\w.-]*)""", re.M)
_WORD = lazy_regex(r"[\w.-]+")


class _Text(NamedTuple):
    """A file, or one of its YAML documents."""

    folder: str
    text: str


class _Texts(Numbered[_Text]):
    """Texts that can be searched for many names."""

    def mention(self, name: str, among: Subset | None = None) -> bool:
        """Whether `name` stands in any of the texts as a whole word."""
        candidates = self.all if among is None else among
        if not candidates:
            return False
        words = _WORD.findall(name)
        for word in words:
            candidates &= self._by_word[word]
        if not candidates or words == [name]:
            return bool(candidates)
        whole_name = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])")
        return any(name in text and whole_name.search(text) for _, text in self.members(candidates))

    @cached_property
    def _by_word(self) -> Groups:
        return self.grouped_by_each(lambda item: set(_WORD.findall(item.text)))


class UnreadFiles:
    """Files about devices of which only the words are known, such as those that could not be parsed."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._files = _Texts([_Text(os.path.dirname(source.path), source.text) for source in dict.fromkeys(sources)])

    def mention(self, name: str) -> bool:
        return self._files.mention(name)

    def mention_beside_a_claim(self, name: str) -> bool:
        return self._files.mention(name, among=self._files_with_claims)

    def mention_beside_a_class(self, name: str) -> bool:
        return self._files.mention(name, among=self._files_with_classes)

    def may_define_claim(self, name: str, user_folder: str, *, only_in: str | None = None) -> bool:
        """Whether a file looks as if it defined a claim of this name. `only_in` is a folder that it must be in."""
        documents = self._claim_documents
        among = documents.all if only_in is None else self._documents_by_folder[only_in]
        if documents.mention(name, among):
            return True
        return any(among & defining for defining in self._with_templated_name(name, user_folder))

    def _with_templated_name(self, name: str, user_folder: str) -> Iterator[Subset]:
        """A name that is nothing but a placeholder would excuse every reference, so it counts only nearby."""
        for pattern in self._patterns_with_literals.that_could_become(name):
            yield self._documents_by_pattern[pattern]
        if nearby := self._patterns_by_folder.get(user_folder):
            for pattern in nearby.that_could_become(name):
                yield self._documents_by_pattern[pattern] & self._documents_by_folder[user_folder]

    @cached_property
    def _files_with_claims(self) -> Subset:
        return self._files.where(lambda file: _DEFINES_A_CLAIM.search(file.text))

    @cached_property
    def _files_with_classes(self) -> Subset:
        return self._files.where(lambda file: "kind: DeviceClass" in file.text)

    @cached_property
    def _claim_documents(self) -> _Texts:
        documents = []
        for folder, text in self._files.members(self._files_with_claims):
            documents += [_Text(folder, part) for part in text.split("\n---") if _DEFINES_A_CLAIM.search(part)]
        return _Texts(documents)

    @cached_property
    def _patterns_of_each_document(self) -> list[list[str]]:
        return [_TEMPLATED_NAME.findall(text) for _, text in self._claim_documents.items]

    @cached_property
    def _documents_by_folder(self) -> Groups:
        return self._claim_documents.grouped_by(lambda document: document.folder)

    @cached_property
    def _documents_by_pattern(self) -> Groups:
        return Groups(self._patterns_of_each_document)

    @cached_property
    def _patterns_with_literals(self) -> Patterns:
        patterns = {pattern for patterns in self._patterns_of_each_document for pattern in patterns}
        return Patterns(filter(has_literal_part, patterns))

    @cached_property
    def _patterns_by_folder(self) -> dict[str, Patterns]:
        by_folder: dict[str, list[str]] = {}
        for document, patterns in zip(self._claim_documents.items, self._patterns_of_each_document, strict=True):
            by_folder.setdefault(document.folder, []).extend(patterns)
        return {folder: Patterns(patterns) for folder, patterns in by_folder.items()}
