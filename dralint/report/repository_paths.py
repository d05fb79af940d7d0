"""Paths as GitHub and GitLab want them: from the top of the repository, wherever dralint was started."""

import os

from dralint.engine.projects.paths import STDIN_PATH
from dralint.source import git
from dralint.source.listing import is_within

_CHECKOUT_VARIABLES = ("GITHUB_WORKSPACE", "CI_PROJECT_DIR")
"""Where GitHub and GitLab put the files. A checkout that was downloaded as an archive has no `.git` to tell that."""


class RepositoryPaths:
    """Converts the paths of a report, which count from the working folder."""

    def __init__(self) -> None:
        self._working_top = _top_around(os.getcwd())
        self._converted = {STDIN_PATH: STDIN_PATH}

    def from_top(self, path: str) -> str:
        if path not in self._converted:
            self._converted[path] = self._convert(path)
        return self._converted[path]

    def _convert(self, path: str) -> str:
        absolute_path = os.path.abspath(path)
        top = self._top_for(absolute_path)
        if top is None:
            return path
        # To GitHub and GitLab a link is one line of text, so they can show a finding only in the file behind it.
        real_path = os.path.realpath(absolute_path)
        if is_within(real_path, top):
            absolute_path = real_path
        try:
            return os.path.relpath(absolute_path, top).replace(os.sep, "/")
        except ValueError:  # On Windows, the path is on another drive.
            return path

    def _top_for(self, path: str) -> str | None:
        """The repository around the working folder comes first: another checkout inside it is not the job's own."""
        if self._working_top and is_within(path, self._working_top):
            return self._working_top
        return _top_around(os.path.dirname(path)) or self._working_top or _checkout_around(path)


def _top_around(folder: str) -> str | None:
    """In a submodule, this is the top of the repository that has the submodule."""
    top = git.root_of(folder)
    while top and (superproject := _superproject_of(top)):
        top = superproject
    return top


def _superproject_of(top: str) -> str | None:
    """git keeps a submodule's own files under `modules`, among those of the superproject."""
    outer_top = git.root_of(os.path.dirname(top))
    if outer_top is None:
        return None
    modules = os.path.realpath(os.path.join(git.Git(outer_top).git_folder, "modules"))
    return outer_top if is_within(os.path.realpath(git.Git(top).git_folder), modules) else None


def _checkout_around(path: str) -> str | None:
    for variable in _CHECKOUT_VARIABLES:
        folder = os.environ.get(variable)
        if folder and is_within(path, os.path.realpath(folder)):
            return os.path.realpath(folder)
    return None
