"""The `json` and `csv` formats of `dralint usage`. They have every row, changed or not."""

import csv
import io

from dralint.engine.usage.results import Change, Row, Usage
from dralint.kube.json_data import Json
from dralint.lazy_regex import lazy_regex
from dralint.report.json import to_json_text
from dralint.report.usage.cells import requester_title
from dralint.skips import merge_skips
from dralint.words import printable

_FORMAT_VERSION = 1
_CSV_COLUMNS = (
    *("cluster", "namespace", "resource", "legacy", "devices", "before"),
    *("complete", "class", "quota", "hardware", "workloads"),
)
_START_OF_FORMULA = lazy_regex(r"""(^|;)(?=[\s"]*[=+\-@])""")
"""In some languages, a spreadsheet begins a new cell at a semicolon."""


def render_json(usage: Usage) -> str:
    document = {
        "version": _FORMAT_VERSION,
        "rows": [_row(row, usage) for row in usage.rows],
        "skipped": [entry._asdict() for entry in merge_skips(usage.skips)],
        "notices": usage.notices,
    }
    return to_json_text(document)


def render_csv(usage: Usage) -> str:
    columns = [name for name in _CSV_COLUMNS if name != "before" or usage.since]
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    for row in usage.rows:
        fields = {**_row(row, usage), "workloads": ", ".join(map(requester_title, row.requesters))}
        writer.writerow([_cell(fields[name]) for name in columns])
    return output.getvalue()


def _row(row: Row, usage: Usage) -> Json:
    return {
        "cluster": row.cluster,
        "namespace": row.namespace,
        "resource": row.resource.name,
        "legacy": row.resource.is_legacy,
        **_amount(row.amount, usage),
        "class": row.resource.class_name,
        "quota": row.quota,
        "hardware": row.hardware,
        "workloads": [
            {**requester._asdict(), **_amount(change, usage)} for requester, change in row.requesters.items()
        ],
    }


def _amount(change: Change, usage: Usage) -> Json:
    before = {"before": change.before.devices} if usage.since else {}
    return {"devices": change.now.devices, **before, "complete": change.now.is_complete}


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return _START_OF_FORMULA.sub(r"\1'", printable(value))
    return value
