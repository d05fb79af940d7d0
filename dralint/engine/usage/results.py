"""What `dralint usage` finds, as plain values."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dralint.skips import Skip


class Amount(NamedTuple):
    """A number of devices."""

    devices: int = 0
    is_complete: bool = True
    """False if the true number may be higher."""

    def plus(self, other: "Amount") -> "Amount":
        return Amount(self.devices + other.devices, self.is_complete and other.is_complete)


NOTHING = Amount()


@dataclass(eq=False)
class Change:
    """An amount now, and at the revision of `--since`."""

    now: Amount = NOTHING
    before: Amount = NOTHING

    @property
    def growth(self) -> int:
        return self.now.devices - self.before.devices

    def add(self, other: "Change") -> None:
        self.now = self.now.plus(other.now)
        self.before = self.before.plus(other.before)


class Requester(NamedTuple):
    """An object that asks for devices. A values file has no kind and no name."""

    kind: str
    name: str
    path: str


class Resource(NamedTuple):
    """What is asked for: a class by claim, or a resource name by limit."""

    name: str
    is_legacy: bool
    class_name: str
    """The class of the same devices, or else `name`."""


@dataclass(eq=False)
class Row:
    """What one namespace asks for of one resource. None stands for what is not known."""

    cluster: str | None
    namespace: str | None
    resource: Resource
    requesters: dict[Requester, Change] = field(default_factory=dict)
    quota: int | None = None
    hardware: int | None = None
    """The cluster's devices of the resource's class."""
    overstates_hardware: bool = False
    """It counts a request as a quota does, though the request takes fewer devices than that, or none."""

    @property
    def amount(self) -> Change:
        total = Change()
        for change in self.requesters.values():
            total.add(change)
        return total


@dataclass(eq=False)
class Total:
    """What one cluster is asked for of one class, by claims and by limits."""

    cluster: str | None
    class_name: str
    hardware: int | None
    overstates_hardware: bool = False
    amount: Change = field(default_factory=Change)
    by_limit: Change = field(default_factory=Change)


class Usage(NamedTuple):
    """The result of a run."""

    rows: list[Row]
    skips: list[Skip]
    notices: list[str]
    since: str | None

    @property
    def totals(self) -> list[Total]:
        totals: dict[tuple[str, str], Total] = {}
        for row in self.rows:
            key = (row.cluster or "", row.resource.class_name)
            total = totals.setdefault(key, Total(row.cluster, row.resource.class_name, row.hardware))
            total.amount.add(row.amount)
            total.overstates_hardware |= row.overstates_hardware
            if row.resource.is_legacy:
                total.by_limit.add(row.amount)
        return [totals[key] for key in sorted(totals)]
