"""Takes the data of Secrets out of helm's output, so that it is neither stored nor quoted."""

import re

from dralint.lazy_regex import lazy_regex
from dralint.source.parsing.parser import parse
from dralint.source.placeholders import UNKNOWN
from dralint.source.text import Source

_DOCUMENT_START = lazy_regex(r"^(?=---)", re.MULTILINE)
_SECRET_KIND = lazy_regex(r"""kind["']?\s*:\s*["']?Secret\b""")
_DATA_FIELDS = ("data", "stringData")


def without_secret_data(output: str) -> str | None:
    """The output with a placeholder for each Secret's data. None if a Secret is too oddly written for that."""
    if not _SECRET_KIND.search(output):
        return output
    documents = []
    for document in _DOCUMENT_START.split(output):
        cleaned = _clean(document) if _SECRET_KIND.search(document) else document
        if cleaned is None:
            return None
        documents.append(cleaned)
    return "".join(documents)


def _clean(text: str) -> str | None:
    document = parse(Source("", text))
    if document.error:
        return None
    fields = []
    for root in document.roots:
        for node in (root, *root.descendants()):
            if node.get("kind").value == "Secret":
                fields += [node.get(key) for key in _DATA_FIELDS if node.get(key).children]

    parts = []
    position = 0
    for field in sorted(set(fields), key=lambda field: field.start):
        end = max(node.end for node in (field, *field.descendants()))
        removed = text[field.key_end : end]
        if not position <= field.key_end <= field.start or removed.lstrip("\"': \n").startswith(("&", "*")):
            return None  # The data is shared with another field, through an anchor.
        parts += [text[position : field.key_end], f': "{UNKNOWN}"', "\n" * removed.count("\n")]
        parts.append(removed[len(removed.rstrip(" ")) :])  # This may be the indentation of the next field.
        position = end
    cleaned = "".join([*parts, text[position:]])
    return None if parse(Source("", cleaned)).error else cleaned
