"""The order in which a deploy tool applies the objects of one application, and what it waits for on the way."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from dralint.lazy_regex import lazy_regex
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.scalars import as_string

_ARGO_HOOK = "argocd.argoproj.io/hook"
_ARGO_WAVE = "argocd.argoproj.io/sync-wave"
_HELM_HOOK = "helm.sh/hook"
_HELM_WEIGHT = "helm.sh/hook-weight"
_NUMBER = lazy_regex(r"[-+]?[0-9]{1,18}")


class Cause(Enum):
    """The setting that holds a claim back."""

    SYNC_WAVE = auto()
    HELM_HOOK = auto()
    DEPENDS_ON = auto()


class Delay(NamedTuple):
    """Why a claim is applied only after a workload is ready."""

    cause: Cause
    settings: list[YamlNode]


class _Phase(IntEnum):
    """The parts of a sync or an install, in order."""

    BEFORE = 1
    MAIN = 2
    AFTER = 3


_HELM_PHASES = {"pre-install": _Phase.BEFORE, "post-install": _Phase.AFTER}
_HELM_PHASES_IN_ARGO = {**_HELM_PHASES, "pre-upgrade": _Phase.BEFORE, "post-upgrade": _Phase.AFTER}
_ARGO_PHASES = {"PreSync": _Phase.BEFORE, "Sync": _Phase.MAIN, "PostSync": _Phase.AFTER}


class _Turn(NamedTuple):
    """When an object is applied. An earlier turn compares as smaller."""

    phase: _Phase
    wave: int


class Ordering:
    """A tool that applies all objects at once, whatever their annotations say."""

    def applies(self, manifest: Manifest) -> bool:
        return True

    def delay(self, claim: Manifest, workload: Manifest) -> Delay | None:
        """Why the claim has to wait for the workload in the first sync or install. None if it need not."""
        return None


class SyncWaves(Ordering):
    """Argo CD starts a phase or a wave when all objects of the one before it are healthy."""

    def applies(self, manifest: Manifest) -> bool:
        return _words(manifest.annotation(_ARGO_HOOK)) != ["Skip"]

    def delay(self, claim: Manifest, workload: Manifest) -> Delay | None:
        settings = _settings(claim, workload, (_ARGO_HOOK, _ARGO_WAVE, _HELM_HOOK, _HELM_WEIGHT))
        if not settings:
            return None
        claim_turn = self._turn_of(claim)
        workload_turn = self._turn_of(workload)
        if claim_turn is None or workload_turn is None or claim_turn <= workload_turn:
            return None
        return Delay(Cause.SYNC_WAVE, settings)

    def _turn_of(self, manifest: Manifest) -> _Turn | None:
        if manifest.annotation(_ARGO_HOOK).present:
            return _turn(manifest.annotation(_ARGO_HOOK), _ARGO_PHASES, self._wave_of(manifest))
        return _turn(manifest.annotation(_HELM_HOOK), _HELM_PHASES_IN_ARGO, self._wave_of(manifest))

    def _wave_of(self, manifest: Manifest) -> int | None:
        return _first_number(manifest.annotation(_ARGO_WAVE), manifest.annotation(_HELM_WEIGHT))


@dataclass(frozen=True)
class HelmHooks(Ordering):
    """Helm runs its hooks one by one, by weight and then by name. It waits for each that is a Job or a Pod."""

    runs_hooks: bool = True
    waits: bool = True
    """Helm waits until the ordinary objects are ready, as with `--wait`."""
    waits_for_jobs: bool = True

    def delay(self, claim: Manifest, workload: Manifest) -> Delay | None:
        settings = _settings(claim, workload, (_HELM_HOOK, _HELM_WEIGHT))
        if not settings or not self.runs_hooks:
            return None
        claim_turn = self._turn_of(claim)
        workload_turn = self._turn_of(workload)
        if claim_turn is None or workload_turn is None or not self.waits_for(workload, workload.kind):
            return None
        if claim_turn == workload_turn and claim_turn.phase is not _Phase.MAIN:
            # With equal names, the kinds that Helm knows come first.
            is_late = bool(claim.name_node.text and workload.name_node.text) and claim.name >= workload.name
        else:
            is_late = claim_turn > workload_turn
        return Delay(Cause.HELM_HOOK, settings) if is_late else None

    def waits_for(self, workload: Manifest, kind: str) -> bool:
        """Whether the install goes on only when a workload of this kind is ready."""
        hook = workload.annotation(_HELM_HOOK)
        if hook.present:
            is_run = self.runs_hooks and not _HELM_PHASES.keys().isdisjoint(_words(hook))
            return is_run and kind in ("Job", "Pod")
        return self.waits and (kind != "Job" or self.waits_for_jobs)

    def _turn_of(self, manifest: Manifest) -> _Turn | None:
        hook = manifest.annotation(_HELM_HOOK)
        weight = _first_number(manifest.annotation(_HELM_WEIGHT)) if hook.present else 0
        return _turn(hook, _HELM_PHASES, weight)


class UnknownTool(Ordering):
    """Nothing in the project says what applies the objects, so their annotations tell which tool is meant."""

    def delay(self, claim: Manifest, workload: Manifest) -> Delay | None:
        if _settings(claim, workload, (_ARGO_HOOK, _ARGO_WAVE)):
            return _SYNC_WAVES.delay(claim, workload)
        return _HELM_HOOKS.delay(claim, workload)


_SYNC_WAVES = SyncWaves()
_HELM_HOOKS = HelmHooks()


def _settings(claim: Manifest, workload: Manifest, keys: tuple[str, ...]) -> list[YamlNode]:
    """The claim's annotations with these keys, or else the workload's."""
    for manifest in (claim, workload):
        annotations = manifest.node.at("metadata", "annotations").fields
        if not annotations:
            continue
        if settings := [node for key, node in annotations.items() if key in keys]:
            return settings
    return []


def _turn(hook: YamlNode, phase_of_hook: dict[str, _Phase], wave: int | None) -> _Turn | None:
    """None if the object has no turn, or if that is not known."""
    if wave is None or hook.is_unknown:
        return None
    if not hook.present:
        return _Turn(_Phase.MAIN, wave)
    phases = [phase_of_hook[word] for word in _words(hook) if word in phase_of_hook]
    return _Turn(min(phases), wave) if phases else None


def _first_number(*annotations: YamlNode) -> int | None:
    """Both tools pass over text that is no number, and fall back to 0. None if it is not known."""
    for annotation in annotations:
        if annotation.is_unknown:
            return None
        if _NUMBER.fullmatch(as_string(annotation.value)):
            return int(as_string(annotation.value))
    return 0


def _words(annotation: YamlNode) -> list[str]:
    return [word.strip() for word in annotation.written.split(",")]
