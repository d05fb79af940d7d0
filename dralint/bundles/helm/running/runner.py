"""Runs `helm template`."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from dralint.bundles.helm.snapshot import ChartSnapshot
from dralint.kube.release import Release

if TYPE_CHECKING:
    from dralint.bundles.helm.running.batch import Batch
    from dralint.bundles.helm.running.edit_renders import EditRenders
    from dralint.bundles.helm.running.program import HelmProgram


class RenderRequest(NamedTuple):
    """All that goes into one run of helm."""

    chart: ChartSnapshot
    release_name: str
    """It may hold placeholders. Where helm prints them, the output has placeholders too."""
    namespace: str | None
    """None if it is not known. Where helm prints it, the output then has a placeholder."""
    values: dict[str, Any]
    replaces_defaults: bool
    kubernetes: Release
    label: str = ""
    """It tells apart the releases of one chart that have the same name."""
    edit_renders: EditRenders | None = None
    """Set for a render that follows an edit in an editor."""
    may_be_postponed: bool = False


class FailureKind(Enum):
    """Why a release was not rendered."""

    REFUSED = auto()
    """helm ran, and ended with an error."""
    OVER_LIMIT = auto()
    """It needed more time, memory or output than dralint allows."""
    NOT_RUN = auto()
    """helm could not be started, or the private copy could not be written."""
    POSTPONED = auto()
    """An editor will have it rendered in a later check."""


class RenderFailure(NamedTuple):
    """A release that was not rendered."""

    kind: FailureKind
    message: str
    """One line, without any path of the private copy."""


class HelmRunner:
    """Renders releases for one project. It loads and starts nothing until a release is asked for."""

    def __init__(self, *, use_cache: bool = True, progress: Callable[[str], None] = lambda stage: None) -> None:
        self._use_cache = use_cache
        self._progress = progress
        self._program: HelmProgram | None = None
        self._batch: Batch | None = None

    @property
    def is_installed(self) -> bool:
        return self._find_program() is not None

    def start(self, request: RenderRequest) -> None:
        """Begin a render in the background, so that a later `render` of the same request need not wait as long."""
        if batch := self._current_batch():
            batch.start(request)

    def render(self, request: RenderRequest) -> str | RenderFailure:
        """helm's output, with a `# Source:` comment above each template's part. The data of Secrets is unknown."""
        if request.chart.lacks_defaults and not request.replaces_defaults:
            return RenderFailure(FailureKind.NOT_RUN, "its values.yaml leads out of the project, or cannot be read")
        batch = self._current_batch()
        if batch is None:
            return RenderFailure(FailureKind.NOT_RUN, "helm is not on PATH")
        return batch.render(request)

    def finish(self) -> None:
        """Called after each discovery. Stops what is still running, and removes the private copies."""
        batch = self._batch
        self._batch = None
        self._program = None  # An editor's session may outlast this helm.
        if batch:
            batch.finish()

    def _find_program(self) -> HelmProgram | None:
        from dralint.bundles.helm.running.program import find_helm

        self._program = self._program or find_helm()
        return self._program

    def _current_batch(self) -> Batch | None:
        from dralint.bundles.helm.running.batch import Batch

        if self._batch is None and (program := self._find_program()):
            self._batch = Batch(program, use_cache=self._use_cache, progress=self._progress)
        return self._batch
