"""Chooses names for the objects and files that `migrate` adds."""

import os
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from dralint.model.claims import ClaimKind
from dralint.model.project import ProjectModel
from dralint.source.files import Files


def unused_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """The first of `name`, `name-2`, `name-3`... that is not taken."""
    candidate = name
    number = 1
    while is_taken(candidate):
        number += 1
        candidate = f"{name}-{number}"
    return candidate


def as_name(text: str) -> str:
    """Any text, as a part of an object's name."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


class ObjectNames:
    """The names of a project's claims and templates."""

    def __init__(self, model: ProjectModel) -> None:
        self._namespaces_by_name: dict[str, set[str | None]] = {}
        for view in model.views:
            for claim in view.contents.claims:
                self.take(claim.namespace, claim.name)

    def take(self, namespace: str | None, name: str) -> None:
        self._namespaces_by_name.setdefault(name, set()).add(namespace)

    def is_taken(self, namespace: str | None, name: str) -> bool:
        """A namespace that is not known could turn out to be any other."""
        namespaces = self._namespaces_by_name.get(name)
        if namespaces is None:
            return False
        return not namespace or None in namespaces or namespace in namespaces


class FileNames:
    """The names of the files in each folder, without their extensions."""

    def __init__(self) -> None:
        self._stems_by_folder: dict[str, set[str]] = {}

    def take(self, path: str) -> None:
        folder, name = os.path.split(path)
        self._stems_in(folder).add(_stem(name))

    def unused_path(self, folder: str, object_name: str, kind: ClaimKind, planned: Collection[str]) -> str:
        """`planned` are paths that are not taken yet, but will be."""
        stems = self._stems_in(folder)

        def is_taken(stem: str) -> bool:
            return stem in stems or _path(folder, stem) in planned

        return _path(folder, unused_name(_stem_for(object_name, kind), is_taken))

    def _stems_in(self, folder: str) -> set[str]:
        if folder not in self._stems_by_folder:
            self._stems_by_folder[folder] = set(map(_stem, os.listdir(folder) if os.path.isdir(folder) else ()))
        return self._stems_by_folder[folder]


def preferred_path(folder: str, object_name: str, kind: ClaimKind) -> str:
    """The path of an object's file, if no other file has it."""
    return _path(folder, _stem_for(object_name, kind))


def _path(folder: str, stem: str) -> str:
    return os.path.join(folder, f"{stem}.yaml")


def _stem_for(object_name: str, kind: ClaimKind) -> str:
    name = re.sub(r"[^a-z0-9.]+", "-", object_name.lower()).strip("-.")
    suffix = "claim" if kind is ClaimKind.CLAIM else "template"
    return f"{name}-{suffix}"


def _stem(file_name: str) -> str:
    stem, _ = os.path.splitext(file_name)
    return stem


class SpareFile(NamedTuple):
    """A file of claims or templates that no pod uses."""

    path: str
    object_names: tuple[str, ...]
    content: bytes


class SpareFiles:
    """A run that was stopped may have left such files. The next run uses them, and does not add the same again."""

    def __init__(self, files: Files, model: ProjectModel) -> None:
        claims = [claim for view in model.views for claim in view.contents.claims]
        paths = {claim.manifest.node.source.path for claim in claims}
        paths -= {claim.manifest.node.source.path for claim in claims if model.users_of(claim)}
        self._by_place: dict[tuple[str, str], list[SpareFile]] = {}
        for path in sorted(paths):
            document = files.document(path)
            if document and document.roots:
                names = tuple(root.at("metadata", "name").written for root in document.roots)
                spare = SpareFile(path, names, document.source.encode(document.source.text))
                self._by_place.setdefault((os.path.dirname(path), _without_numbers(names[0])), []).append(spare)

    def like(self, folder: str, object_name: str) -> list[SpareFile]:
        """Those whose first object has this name, apart from numbers at its end."""
        return self._by_place.get((folder, _without_numbers(object_name)), [])


def _without_numbers(name: str) -> str:
    return name.rstrip("-0123456789")
