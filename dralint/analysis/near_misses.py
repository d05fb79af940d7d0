"""Recognises a misspelt reference in a template, an example or a random name, where absence alone proves nothing."""

from dralint.doubt import Doubt
from dralint.lazy_regex import lazy_regex
from dralint.model.claims import Claim, ClaimKind
from dralint.model.references.links import Link, LinkStatus
from dralint.model.view import BundleView
from dralint.source.placeholders import PLACEHOLDER, has_literal_part
from dralint.spelling import Spelling

_NUMBERING = lazy_regex(r"\d+|(?<![a-z])[a-z](?![a-z])")
"""What tells the members of a series apart, as in gpu-1 and gpu-2, or gpu-a and gpu-b."""
_DEFAULT = lazy_regex(r'^\{\{ [$.\w]+ \| default "(?P<text>[\w.-]+)"(?: \| quote)? \}\}$')


class _OwnClaims:
    """The claims, or the templates, of one bundle."""

    def __init__(self, view: BundleView, kind: ClaimKind | None) -> None:
        claims = [claim for claim in view.claims(despite=Doubt.ANY) if claim.kind is kind]
        self.has_unnamed_claim = any(not has_literal_part(claim.name) for claim in claims)
        self._by_usual_name = {usual_name(claim): claim for claim in claims}
        self._by_actions: dict[tuple[str, ...], dict[str, Claim]] = {}
        """For each sequence of actions, the claims by the rest of their names."""
        for name, claim in self._by_usual_name.items():
            self._by_actions.setdefault(_actions(name), {})[_literal(name)] = claim
        self._spellings = {
            actions: Spelling(literals, series_of=_without_numbering) for actions, literals in self._by_actions.items()
        }

    def most_similar(self, name: str) -> Claim | None:
        actions = _actions(name)
        if name in self._by_usual_name or actions not in self._spellings:
            return None
        similar = self._spellings[actions].closest(_literal(name))
        return None if similar is None else self._by_actions[actions][similar]


def misspelt_target(view: BundleView, link: Link) -> Claim | None:
    """The claim of the same bundle whose name has the same actions as the reference, and nearly the same text."""
    name = link.ref.target.written
    if not has_literal_part(name) or view.project.definitions.claims_in(view.bundle, name):
        return None
    if link.workload.doubt.has_any(Doubt.UNKNOWN_SPEC):
        return None
    own_claims = view.project.cache.get(("own claims", view, link.ref.kind), lambda: _OwnClaims(view, link.ref.kind))
    intended = own_claims.most_similar(name)
    if intended is None or _may_be_defined(view, link):
        return None

    # A claim whose whole name is an action could be the one that is meant, unless this one would then be unused.
    if own_claims.has_unnamed_claim and intended.name in _referenced_names(view, *LinkStatus):
        return None
    return intended


def unused_misspelt_target(view: BundleView, link: Link) -> Claim | None:
    """A dependency may create any name, but hardly one so close to that of a claim which nothing else uses."""
    intended = misspelt_target(view, link)
    if intended is None or intended.name in _referenced_names(view, LinkStatus.FOUND):
        return None
    return intended


def usual_name(claim: Claim) -> str:
    """A name such as `{{ .name | default "gpu" }}` counts as its default."""
    return _DEFAULT.sub(r"\g<text>", claim.name)


def _referenced_names(view: BundleView, *statuses: LinkStatus) -> set[str]:
    def collect() -> set[str]:
        return {link.ref.target.written for status in statuses for link in view.links(status)}

    return view.project.cache.get(("referenced names", view, statuses), collect)


def _without_numbering(literal: str) -> str:
    return _NUMBERING.sub("", literal).strip("-")


def _may_be_defined(view: BundleView, link: Link) -> bool:
    name = link.ref.target.written
    definitions = view.project.definitions
    if definitions.known_claim_names.has_match_for(name):
        return True
    for pattern in definitions.claim_patterns.that_could_become(name):
        if pattern == name or not _is_only_in_other_releases(view, pattern):
            return True
    if view.cluster.inventory.namesakes(name).items:
        return True
    return link.ref.kind is not None and view.project.unseen.has_sign_of(link.ref.kind, link.workload.namespace, name)


def _is_only_in_other_releases(view: BundleView, pattern: str) -> bool:
    """One release cannot know the random words of another."""
    bundles = view.project.definitions.namesakes_with_placeholder(pattern).bundles
    if not view.bundle.renders or bundles.equal_to(view.bundle):
        return False
    return view.project.cache.get(("in releases", pattern), lambda: all(bundle.renders for bundle in bundles.items))


def _actions(name: str) -> tuple[str, ...]:
    """Inside a loop, a template writes `$` for what is `.` outside it."""
    return tuple(action.replace("$.", ".").replace(" $ ", " . ") for action in PLACEHOLDER.findall(name))


def _literal(name: str) -> str:
    return PLACEHOLDER.sub("*", name)
