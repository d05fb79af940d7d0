"""The tables that people read, as rows of plain words. The text format and Markdown lay them out."""

from collections import Counter

from dralint.engine.usage.results import Amount, Change, Requester, Row, Total, Usage
from dralint.report.columns import bar
from dralint.words import count, join_words

ARROW = "→"
_NOT_SET = "(not set)"
_MOST_REQUESTERS = 3

Table = list[list[str]]
"""The first row holds the headings."""


def tables(usage: Usage, *, verbose: bool) -> list[Table]:
    """The namespaces, and then the totals. With `--since`, only what has changed."""
    rows = usage.rows
    totals = usage.totals
    if usage.since:
        rows = [row for row in rows if any(change.growth for change in row.requesters.values())]
        changed = {(row.cluster, row.resource.class_name) for row in rows}
        totals = [total for total in totals if (total.cluster, total.class_name) in changed]
    if not rows:
        return []
    wording = _Wording(usage, verbose=verbose)
    by_namespace = [["Cluster", "Namespace", "Resource", "Devices", "Change", "Out of", "Workloads"]]
    by_class = [["Cluster", "Total", "Devices", "Change", "Out of", "Migration"]]
    return [
        _without_empty_columns(by_namespace + [wording.row(row) for row in rows]),
        _without_empty_columns(by_class + [wording.total(total) for total in totals]),
    ]


def headline(usage: Usage) -> str:
    """What a run without a table says, and what a change comes to."""
    if usage.since:
        return f"The change since {usage.since} {_effect_of_change(usage)}."
    if usage.skips:
        return "No device could be counted."
    return "No manifest asks for a device."


def _effect_of_change(usage: Usage) -> str:
    growths = [change.growth for row in usage.rows for change in row.requesters.values()]
    added = sum(growth for growth in growths if growth > 0)
    freed = -sum(growth for growth in growths if growth < 0)
    if not added and not freed:
        return "neither adds nor frees a device"
    if added == freed:
        return "adds as many devices as it frees"
    effects = []
    if added:
        effects.append(f"adds {count(added, 'device')}")
    if freed:
        effects.append(f"frees {count(freed, 'device')}")
    return " and ".join(effects)


def _without_empty_columns(table: Table) -> Table:
    columns = [(heading, *cells) for heading, *cells in zip(*table, strict=True) if any(cells)]
    return [list(row) for row in zip(*columns, strict=True)]


class _Wording:
    """Puts rows into words."""

    def __init__(self, usage: Usage, *, verbose: bool) -> None:
        self._compares = bool(usage.since)
        self._other_cluster = "(other)" if any(row.cluster for row in usage.rows) else ""
        self._verbose = verbose

    def row(self, row: Row) -> list[str]:
        devices = row.amount.now.devices
        bound = _bound(devices, row.quota, "in the quota") or _hardware_bound(row)
        cluster = row.cluster or self._other_cluster
        namespace = row.namespace or _NOT_SET
        return [cluster, namespace, row.resource.name, *self._amount(row.amount), bound, self._requesters(row)]

    def total(self, total: Total) -> list[str]:
        bound = _hardware_bound(total)
        cluster = total.cluster or self._other_cluster
        return [cluster, total.class_name, *self._amount(total.amount), bound, _migration(total)]

    def _amount(self, change: Change) -> list[str]:
        """The cells for Devices and Change."""
        if not self._compares:
            return [_number(change.now), ""]
        return [
            f"{change.before.devices} {ARROW} {_number(change.now)}",
            f"{change.growth:+}" if change.growth else "0",
        ]

    def _requesters(self, row: Row) -> str:
        """The largest first."""
        numbers = {}
        for requester, change in row.requesters.items():
            number = change.growth if self._compares else change.now.devices
            if number:
                numbers[requester] = number
        sign = "+" if self._compares else ""
        requesters = sorted(numbers, key=lambda requester: -abs(numbers[requester]))
        namesakes = Counter(map(requester_title, requesters))
        words = []
        for requester in requesters:
            title = requester_title(requester)
            file = f" in {requester.path}" if namesakes[title] > 1 else ""
            words.append(f"{title}{file} ({numbers[requester]:{sign}})")
        return join_words(words, most=len(words) if self._verbose else _MOST_REQUESTERS)


def requester_title(requester: Requester) -> str:
    return f"{requester.kind} {requester.name}".strip() or requester.path


def _number(amount: Amount) -> str:
    return str(amount.devices) if amount.is_complete else f"{amount.devices} or more"


def _bound(devices: int, available: int | None, where: str) -> str:
    if available is None:
        return ""
    text = f"{bar(devices / max(available, devices, 1))} {available} {where}"
    return f"{text}, {devices - available} over" if devices > available else text


def _hardware_bound(row: Row | Total) -> str:
    if row.overstates_hardware and row.hardware is not None:
        return f"{row.hardware} in the cluster"
    return _bound(row.amount.now.devices, row.hardware, "in the cluster")


def _migration(total: Total) -> str:
    devices = total.amount.now.devices
    by_limit = total.by_limit.now.devices
    if not devices or not (by_limit or total.by_limit.before.devices):
        return ""
    by_claim = devices - by_limit
    return f"{by_claim} by claim ({100 * by_claim // devices}%), {by_limit} by legacy limit"
