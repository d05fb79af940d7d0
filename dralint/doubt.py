"""The reasons why dralint may not know all that an object means."""

from __future__ import annotations

from enum import Flag, auto
from functools import cache


class Doubt(Flag):
    """What is not known about a bundle, a manifest, a claim or a workload.

    The code that reads an object sets its doubt, once. A check never tests it: `BundleView` leaves out every object
    that is in doubt, unless the check says that it can work `despite` that doubt.
    """

    NONE = 0

    UNSEEN_OBJECTS = auto()
    """The bundle holds more than dralint can read, such as a remote base."""
    UNSEEN_CHANGE = auto()
    """A patch or a plugin that dralint cannot read may have changed the object."""
    INVALID = auto()
    """The API server refuses the object, and the mistake has more than one possible fix."""
    DUPLICATE_KEY = auto()
    """A key is written twice, so a part of the object about devices is lost."""
    UNKNOWN_ANNOTATIONS = auto()
    """A placeholder stands for all of the object's annotations."""

    UNKNOWN_NAME = auto()
    """A claim's name has a placeholder in it."""
    UNKNOWN_VALUE = auto()
    """A claim has an unknown value, such as a placeholder, in a field that decides which devices it gets."""
    INVALID_SELECTOR = auto()
    """A claim has a selector that does not compile."""
    GATED_FIELD = auto()
    """A claim sets a field whose feature gate is off."""

    UNKNOWN_CLAIM_REFS = auto()
    """A placeholder stands for a workload's `resourceClaims`, for an item of it, or for a mapping above it."""
    UNKNOWN_CONTAINERS = auto()
    """A workload may have more containers, or more uses of claims, than are in view."""
    UNKNOWN_PLACEMENT = auto()
    """A workload's resources, or the nodes that it selects, are not all known."""
    CHART_MAY_CREATE_CLAIMS = auto()
    """A workload is in the values of a chart that may create the claims it names."""
    PART_OF_POD = auto()
    """An operator merges the workload with something that is not in view, which may declare or use claims."""

    UNKNOWN_SPEC = UNSEEN_CHANGE | INVALID
    """The spec that the cluster will get may differ anywhere from the one in view."""
    UNKNOWN_REQUESTS = UNKNOWN_SPEC | UNKNOWN_VALUE | INVALID_SELECTOR
    """It is not known which devices a claim asks for."""
    UNKNOWN_USES = INVALID | UNKNOWN_CONTAINERS
    """It is not known which of a pod's containers use which claims."""

    ANY = (
        UNSEEN_OBJECTS
        | UNSEEN_CHANGE
        | INVALID
        | DUPLICATE_KEY
        | UNKNOWN_ANNOTATIONS
        | UNKNOWN_NAME
        | UNKNOWN_VALUE
        | INVALID_SELECTOR
        | GATED_FIELD
        | UNKNOWN_CLAIM_REFS
        | UNKNOWN_CONTAINERS
        | UNKNOWN_PLACEMENT
        | CHART_MAY_CREATE_CLAIMS
        | PART_OF_POD
    )
    """For a check that rests only on values that it can see, and never on something being absent."""

    # The operators of Flag are slow, and these two tests run for every object in every check.

    def has_any(self, other: Doubt) -> bool:
        return bool(self._value_ & other._value_)

    def is_within(self, tolerated: Doubt) -> bool:
        """Whether this holds no doubt beyond the tolerated ones."""
        return not self._value_ & ~tolerated._value_


@cache
def all_but(doubt: Doubt) -> Doubt:
    """Every other doubt."""
    return Doubt.ANY & ~doubt
