"""What dralint needs to know about a deploy tool: what it would build, and how its bundles behave."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from dralint.bundles.ordering import Ordering, UnknownTool

if TYPE_CHECKING:
    from dralint.bundles.bundle import Bundle
    from dralint.bundles.destination import Destination
    from dralint.bundles.helm.release import ChartRelease
    from dralint.bundles.repository import Repository
    from dralint.skips import Skip
    from dralint.source.document import Document
    from dralint.source.manifest import Manifest
    from dralint.source.text import Source


class Build(NamedTuple):
    """A bundle that has not been built yet."""

    key: Hashable
    """The bundle is remembered under this key, until a file that it was built from changes."""
    run: Callable[[], Bundle]


class Scan(NamedTuple):
    """What a tool finds by looking at the project's files."""

    builds: Sequence[Build] = ()
    paths: Sequence[str] = ()
    """The files that belong to this tool. They are not offered to the tools after it."""
    to_parse: Sequence[str] = ()
    """Files that the builds will need. To parse them all in a row is quicker than to parse them one build at a time."""


class Bootstrap(NamedTuple):
    """The top of a chain of declarations: what a person applies by hand, so that a tool applies the rest."""

    path: str
    """A file, or a kustomization's folder with a separator at the end."""
    destination: Destination | None
    """The cluster that the chain has reached, if that is known."""


class Declaration(NamedTuple):
    """An object's request to build and apply something, such as one source of an Argo CD Application."""

    owner: Manifest
    folder: str | None
    """None if what it applies is not in this project."""
    build: Callable[[Bootstrap], Bundle]
    part: int = 0
    """Tells apart the declarations of one object that have the same folder."""
    inner_folders: tuple[str, ...] = ()
    """For a set, the folders that the objects it generates apply."""
    names_destination: bool = False
    """The object says which cluster it applies to. Any other applies to the cluster that it is in."""


class Leftovers(NamedTuple):
    """A tool's files that no build has covered. `Discovery` has fields of the same names and meanings."""

    skips: Sequence[Skip] = ()
    unread: Sequence[Source] = ()
    unapplied: Sequence[Document] = ()
    bundles: Sequence[Bundle] = ()
    """Tentative bundles, for what can be checked in such files."""


def join_leftovers(parts: Sequence[Leftovers]) -> Leftovers:
    return Leftovers(
        skips=[skip for part in parts for skip in part.skips],
        unread=[source for part in parts for source in part.unread],
        unapplied=[document for part in parts for document in part.unapplied],
        bundles=[bundle for part in parts for bundle in part.bundles],
    )


class DeployTool(Protocol):
    """A way in which manifests reach a cluster. A tool inherits from this, and defines only the methods it needs."""

    is_declared_elsewhere: bool
    """The tool builds a folder because something outside it says so.

    A tool without this finds its bundles by their files alone. Such a bundle is left out if another tool applies it.
    """
    refuses_duplicates: bool
    """A build fails if it defines an object twice."""
    applies_single_files: bool = False
    """The path of a bundle is a file, not a folder."""
    runs_kustomize_command: bool = True
    """False if it has Kustomize built in. It then allows files outside a folder, and rewrites the top kustomization."""
    ordering: Ordering = UnknownTool()
    """The order in which it applies the objects of a bundle. A release has the order of the tool that declares it."""

    def scan(self, repository: Repository, paths: list[str]) -> Scan:
        """Files in, things to build out. `paths` are the relevant files that belong to no earlier tool."""
        return Scan()

    def declarations_in(self, repository: Repository, manifest: Manifest) -> Sequence[Declaration]:
        """An object in, things to build out. The objects of those bundles are offered to every tool in turn."""
        return ()

    def releases_in(self, repository: Repository, manifest: Manifest, bundle: Bundle) -> Sequence[ChartRelease]:
        """An object in, Helm releases out. `bundle` is the one that holds the object."""
        return ()

    def leftovers(self, repository: Repository, scan: Scan, bundles: Sequence[Bundle]) -> Leftovers:
        """What is still unchecked, given this tool's scan and the bundles of all tools."""
        return Leftovers()
