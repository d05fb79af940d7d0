"""Tells from a file's bytes, without parsing it, what the file may hold."""

import re
from collections.abc import Iterable, Sequence
from enum import IntFlag
from functools import cache

from dralint.lazy_regex import lazy_regex
from dralint.source.searchable import searchable, searchable_word


class FileFlags(IntFlag):
    """What a file may hold. A flag is a guess from words in the file, and is often set without need."""

    NONE = 0
    CLAIMS = 1
    """Claims, classes or the fields that name them."""
    LEGACY = 2
    """A device plugin's resource name."""
    CONTEXT = 4
    """What may matter to a pod elsewhere: a Namespace, a quota, a driver's release, an operator's object or a queue."""
    APPLIER = 8
    """Something that has a folder or a chart applied, such as a Flux Kustomization or an Argo CD Application."""
    SUPPRESSION = 16
    """A comment or an annotation that hides a finding."""
    VARIABLES = 32
    """A ConfigMap or a Secret, from which Flux may take variables."""
    HAS_PARENT_PATH = 64
    """A path that may lead out of the file's own folder."""
    IGNORE_RULES = 128
    """A Flux source, such as a GitRepository, that leaves out some files."""
    DEVICES = CLAIMS | LEGACY

    # The operators of an enum are slow, and these run several times for every file.

    @cache
    def __and__(self, other: int) -> "FileFlags":
        return FileFlags(int(self) & int(other))

    @cache
    def __or__(self, other: int) -> "FileFlags":
        return FileFlags(int(self) | int(other))

    @cache
    def __contains__(self, other: "FileFlags") -> bool:
        return self & other == other


_NO_FLAGS = FileFlags.NONE  # Looking up an enum's member is slow, and this one is needed for every file.
_CLAIM_WORDS = ("resource.k8s.io", "eviceClass", "ResourceSlice", "DeviceTaintRule")
_SLASH_IN_JSON_PATCH = "~1"
_SLASH = f"(?:/|{_SLASH_IN_JSON_PATCH})"
# Each pattern begins with literal text, which lets `re` skip through a file quickly, and then looks back.
_CLAIMS_FIELD = lazy_regex(
    r"""
    claim
    (?: (?<=[/"']claim) s?\b                            # in a patch's path, or in quotes
      | (?<![a-z]claim) s? [ \t]* [:/]                  # a key
      | (?<=\sclaim) s? [ \t]* [\#\r\n\\]                # a key whose colon is on a later line
    )
    """,
    re.VERBOSE,
)
_RESOURCE_CLAIM = lazy_regex(r"resources?[_-]?claim")
_CLAIM_TEMPLATE = lazy_regex(r"claim(?<!volumeclaim)[_-]?template")
_ANCHORED_CLAIMS = lazy_regex(r"&[\w-]{1,100}\s+claims?\b")
_NAMESPACE_KIND = lazy_regex(r"""Namespace(?<![\w.]Namespace)(?:List)?[ \t]*(?:["'\\#,}\]\r\n]|\Z)""")
_STACK_GROUPS = ("nvidia.com", "kueue.x-k8s.io", "scheduling.run.ai", "helm.cattle.io")
_STACK_WORD = lazy_regex(r"nvidia|dra-driver|gpu-operator|gpuResourcesEnabled|kueue|kai-scheduler")
_NAMES_PART_OF_PROJECT = lazy_regex(r"valuesFrom|dependsOn|(?:GitRepository|Bucket|HelmChart)\b")
_GENERATOR = lazy_regex(r"configMapGenerator|secretGenerator")


class Prefilter:
    """The test that gives a file its flags.

    It runs on every file of a repository, so substring tests come first, and a regular expression runs only on the
    few files that pass them. tests/source/test_shortcuts.py shows that it never changes an answer.
    """

    def __init__(
        self, claim_words: Iterable[str] = (), legacy_names: Sequence[str] = (), *, context_groups: Iterable[str] = ()
    ) -> None:
        """`claim_words` are more words that set CLAIMS. `legacy_names` are resource names such as nvidia.com/gpu.

        An object of one of the API groups in `context_groups` sets CONTEXT.
        """
        # One search serves all groups: it looks back from each start of a version.
        after_a_group = [f"(?<={re.escape(group)}/v)" for group in (*_STACK_GROUPS, *context_groups)]
        self._context_api = re.compile(f"/v(?:{'|'.join(after_a_group)})")
        self._claim_words = [*_CLAIM_WORDS, *map(searchable_word, claim_words)]
        self._legacy_prefixes: dict[str, list[str]] = {}
        """By their ending, such as ".com/". One search for that rules out several of them."""
        for prefix in _shortest_prefixes(legacy_names):
            self._legacy_prefixes.setdefault(prefix[-len(".com/") :], []).append(prefix)
        patterns = [re.escape(name).replace("/", _SLASH) for name in legacy_names]
        self._legacy_name = re.compile("|".join(patterns))

    def flags_of(self, data: bytes) -> FileFlags:
        text = searchable(data)
        flags = self._device_flags(text)
        if flags is _NO_FLAGS and self.may_hold_context(text):  # A file about devices is read in any case.
            flags |= FileFlags.CONTEXT
        if "argoproj.io/v" in text or "helmCharts" in text:
            flags |= FileFlags.APPLIER
        if "fluxcd." in text:
            flags |= _flux_flags(text)
        if "ConfigMap" in text or "Secret" in text or ("Generator" in text and _GENERATOR.search(text)):
            flags |= FileFlags.VARIABLES
        if ".." in text:
            flags |= FileFlags.HAS_PARENT_PATH
        if "dralint" in text:
            flags |= FileFlags.SUPPRESSION
        return flags

    def _device_flags(self, text: str) -> FileFlags:
        flags = _NO_FLAGS
        if ("laim" in text or "LAIM" in text) and _mentions_resource_claims(text):
            flags = FileFlags.CLAIMS
        else:
            for word in self._claim_words:
                if word in text:
                    flags = FileFlags.CLAIMS
                    break
        for ending, prefixes in self._legacy_prefixes.items():
            if ending in text and any(map(text.__contains__, prefixes)) and self._legacy_name.search(text):
                return flags | FileFlags.LEGACY
        return flags

    def may_hold_context(self, text: str) -> bool:
        """`text` must be searchable."""
        if "ResourceQuota" in text or ("Namespace" in text and _NAMESPACE_KIND.search(text)):
            return True
        return self._context_api.search(text) is not None


def mentions_stack(text: str) -> bool:
    """Whether text, such as the name of a chart or an image, may be about NVIDIA's programs or a queue."""
    return _STACK_WORD.search(text) is not None


def _shortest_prefixes(resource_names: Sequence[str]) -> list[str]:
    """Text with one of the names has one of these. The slash tells a resource from a driver of the same domain.

    A prefix that contains another is left out, since the shorter one finds it too.
    """
    prefixes = set()
    for name in resource_names:
        domain, slash, _ = name.partition("/")
        prefixes.add(domain + slash)
        if slash:
            prefixes.add(_SLASH_IN_JSON_PATCH)
    return [prefix for prefix in prefixes if not any(other in prefix for other in prefixes - {prefix})]


def _flux_flags(text: str) -> FileFlags:
    flags = FileFlags.APPLIER if _is_flux_applier(text) else _NO_FLAGS
    if "source.toolkit.fluxcd.io/v" in text and "ignore" in text:
        flags |= FileFlags.IGNORE_RULES
    if mentions_stack(text):
        flags |= FileFlags.CONTEXT
    return flags


def _is_flux_applier(text: str) -> bool:
    """A HelmRelease or a HelmChart counts only if it may name something in the project. Most name only a registry."""
    if "kustomize.toolkit.fluxcd.io/v" in text or "fluxcd.controlplane.io/v" in text:
        return True
    is_about_helm = "helm.toolkit.fluxcd.io/v" in text or "HelmChart" in text
    return is_about_helm and _NAMES_PART_OF_PROJECT.search(text) is not None


def _mentions_resource_claims(text: str) -> bool:
    """Whether the word "claim" in a file may be about devices. Most often it is about a PersistentVolumeClaim."""
    text = text.lower()
    if _RESOURCE_CLAIM.search(text) or _CLAIM_TEMPLATE.search(text):
        return True
    if "claimname" in text and "requestname" in text:  # KubeVirt
        return True
    if "resources" not in text and "containers" not in text:
        return False
    return bool(_CLAIMS_FIELD.search(text) or _ANCHORED_CLAIMS.search(text))
