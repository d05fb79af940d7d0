"""One installation of a chart, whichever tool declares it."""

from typing import NamedTuple

from dralint.bundles.destination import Destination
from dralint.bundles.helm.snapshot import ChartSnapshot
from dralint.bundles.ordering import Ordering, UnknownTool
from dralint.problems import Problem
from dralint.skips import Skip
from dralint.source.document import Document
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode

DEFAULT_RELEASE_NAME = "release-name"
"""The name that `helm template` uses when it is given none."""


class ReleaseValues(NamedTuple):
    """The values that a release puts on top of its chart's own."""

    layers: tuple[YamlNode, ...] = ()
    """Mappings, from the weakest to the strongest. Each value keeps the place where it was written."""
    names: tuple[str, ...] = ()
    """How a message names the sources of the layers, such as `envs/prod.yaml` or `ConfigMap "common"`."""
    documents: tuple[Document, ...] = ()
    """The files that hold nothing but values for this release. They mean nothing by themselves."""
    embedded_in: tuple[Document, ...] = ()
    """The files of other objects that supply values, such as ConfigMaps."""
    is_complete: bool = True
    """False if a layer could not be read, so that any value may be different."""
    final_layers: tuple[YamlNode, ...] = ()
    """The layers that are stronger than every one that could not be read."""
    hides_claims: bool = False
    """A layer that could not be read has words about claims in it."""
    replaces_defaults: bool = False
    """The chart's values.yaml is not used."""
    reports: tuple[Problem | Skip, ...] = ()
    """Why a layer could not be read."""

    @property
    def paths(self) -> list[str]:
        """The files that supply values, apart from the one that declares the release."""
        return [document.source.path for document in (*self.documents, *self.embedded_in)]


class ChartRelease(NamedTuple):
    """A chart with a name, a namespace and values."""

    chart_folder: str | None
    """None if the chart is not in this project."""
    label: str
    """How a finding names the release."""
    name: str = DEFAULT_RELEASE_NAME
    """It may hold placeholders."""
    namespace: YamlNode = ABSENT
    values: ReleaseValues = ReleaseValues()
    declared_at: YamlNode = ABSENT
    """The field that names the chart. It is absent for a chart that nothing installs."""
    owner: Manifest | None = None
    """The HelmRelease or the Application that declares it."""
    include_chain: tuple[str, ...] = ()
    """The files that declare it, innermost first."""
    destination: Destination | None = None
    post_patches: tuple[YamlNode, ...] = ()
    """Entries like those of a kustomization's `patches`, which are applied to helm's output."""
    is_named_by_user: bool = False
    """The user asked for it, with an option or in the configuration. A failure then stops the run."""
    chart_name: str = ""
    """The name of a chart in a registry, if the release gives it."""
    chart_version: str = ""
    """Its version, or a range of versions."""
    ordering: Ordering = UnknownTool()
    keeps_last_duplicate: bool = False
    """`Bundle` explains this."""

    @property
    def is_installed(self) -> bool:
        """False if dralint only tries the chart, because nothing installs it."""
        return self.declared_at.present or self.is_named_by_user


class Render(NamedTuple):
    """One run of helm."""

    release: ChartRelease
    chart: ChartSnapshot
    output: str | None
    """None if it failed."""
