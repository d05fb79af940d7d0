"""Where a repository ends. Its files must not make dralint write outside it, or show text from outside it."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from dralint.errors import DralintError
from dralint.source import git
from dralint.source.error_in_file import ErrorInFile
from dralint.source.listing import is_within
from dralint.source.tree import DISK, Tree
from dralint.words import shown_path

CONFIGURATION_FILE = ".dralint.yaml"
TEXT_NOT_SHOWN = "text from outside the repository is not shown"
_MOST_LINKS = 64  # No system follows as many in one path.


class Boundary:
    """Says which paths a project may read, and which of them it may quote. All paths are absolute."""

    def __init__(
        self,
        top: str,
        *,
        is_repository: bool = True,
        named: Collection[str] = (),
        unquoted: Collection[str] = (),
        tree: Tree = DISK,
    ) -> None:
        """`named` are files and folders that may be read even if they are outside.

        If `top` is only a folder and no repository, a path may lead out of it with `..`, but not through a link.
        """
        self.top = top
        self.unquoted = unquoted
        """The files and folders outside that the repository's configuration leads to."""
        self._is_repository = is_repository
        self._named = named
        self._tree = tree
        self._is_plain = {top: True}

    def holds(self, path: str) -> bool:
        """Whether a path is inside, once its links are followed."""
        return is_inside(path, self.top, self._tree)

    def may_read(self, path: str) -> bool:
        if path in self._named or self.holds(path):
            return True
        if is_within(path, self.top):
            return False
        return not self._is_repository or any(is_within(path, folder) for folder in self._named)

    def may_quote(self, path: str) -> bool:
        return not any(is_within(path, outside) for outside in self.unquoted)

    def is_plain_folder(self, folder: str) -> bool:
        """Whether a folder is inside, with no link on the way. This is much quicker than `may_read` for each file."""
        if folder not in self._is_plain:
            parent, name = os.path.split(folder)
            is_usual_name = name.lower() not in ("", os.pardir, ".git")
            self._is_plain[folder] = is_usual_name and self.is_plain_folder(parent) and not os.path.islink(folder)
        return self._is_plain[folder]

    def forget_folders(self) -> None:
        """For when a folder may have been replaced by a link."""
        self._is_plain = {self.top: True}


def is_inside(path: str, top: str, tree: Tree = DISK) -> bool:
    """Links are followed. git's own folder counts as outside, since it holds credentials and programs to run."""
    real_path = tree.real_path(path)
    real_top = os.path.realpath(top)
    return is_within(real_path, real_top) and ".git" not in real_path.removeprefix(real_top).lower().split(os.sep)


def repository_around(folder: str) -> str | None:
    """The top of the git repository, or else the nearest folder with a configuration."""
    return git.root_of(folder) or git.nearest_folder_with(folder, CONFIGURATION_FILE)


def link_that_leaves(path: str, tops: Collection[str] = (), tree: Tree = DISK) -> str | None:
    """The first link on the way to a path that lies in a repository and leads out of it.

    The user chose the path, but the repository chose where such a link leads. `tops` count as repositories too.
    """
    for link in _links_on_the_way(path, tree):
        homes = [top for top in tops if is_within(link, top)]
        home = repository_around(os.path.dirname(link)) or min(homes, default=None)
        if home and not is_inside(link, home, tree):
            return link
    return None


def refuse_link_that_leaves(path: str, tops: Collection[str] = (), tree: Tree = DISK) -> None:
    if link := link_that_leaves(path, tops, tree):
        raise DralintError(
            f"the link {shown_path(link)} leads out of its repository; if that is meant, name the path that it leads to"
        )


@contextmanager
def hiding_text_in_errors(is_outside: Callable[[str], bool]) -> Iterator[None]:
    """An error about a file outside keeps only its position."""
    try:
        yield
    except ErrorInFile as error:
        if is_outside(error.path):
            raise ErrorInFile(error.path, error.position, f"there is a mistake here; {TEXT_NOT_SHOWN}") from None
        raise


def _links_on_the_way(path: str, tree: Tree) -> Iterator[str]:
    """Every link that the system follows for a path, including those in the targets of links."""
    pending = [os.path.join(os.getcwd(), path)]
    links_left = _MOST_LINKS
    while pending and links_left:
        step = pending.pop()
        folder, name = os.path.split(step)
        if folder != step:
            pending.append(folder)
        if name and tree.is_link(step):
            real_folder = tree.real_path(folder)
            yield os.path.join(real_folder, name)
            pending.append(os.path.join(real_folder, tree.read_link(step)))
            links_left -= 1
