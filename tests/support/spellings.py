"""Writes the same YAML data again, in a random mixture of all the ways in which YAML can spell it."""

import json
import re

from dralint.source.parsing.full_parser import parse_in_full
from dralint.source.scalars import scalar_value
from dralint.source.text import Source

SAFE_WITHOUT_QUOTES = re.compile(r"[A-Za-z/][\w./-]*")
KEYS_OF_INLINE_YAML = ("patch",)
ENCODINGS = ["utf-8"] * 6 + ["utf-8-sig", "utf-16"]


def data_of(text):
    """None if spelling the text again would lose something, such as a suppression or a repeated key."""
    document = parse_in_full(Source("", text))
    if document.error or document.duplicate_keys or "# dralint" in text or "{{" in text:
        return None
    return [root.plain() for root in document.roots]


def respell(rng, text):
    """The bytes of a file that means the same as `text`."""
    documents = data_of(text)
    if documents is None:
        return text.encode()
    new_text = Speller(rng).stream(documents)
    assert data_of(new_text) is not None, new_text
    if rng.random() < 0.15:
        new_text = new_text.replace("\n", "\r\n")
    return new_text.encode(rng.choice(ENCODINGS))


class Speller:
    """Each file has its own taste: some are plain enough for the quick reader, and some have no plain word."""

    def __init__(self, rng):
        self.rng = rng
        self.oddness = rng.choice([0, 0.1, 0.5, 1])
        self.anchors = {}

    def is_odd(self):
        return self.rng.random() < self.oddness

    def stream(self, documents):
        return "---\n".join(map(self.document, documents))

    def document(self, data):
        self.anchors = {}
        if self.is_odd() and self.rng.random() < 0.2:
            return json.dumps(data, indent=self.rng.choice([None, 2])) + "\n"
        return self.block(data, "").lstrip("\n ") + "\n"

    def block(self, value, indent):
        """What follows a colon or a dash."""
        if not value or not isinstance(value, dict | list):
            return self.block_scalar(value, indent + " ")
        if self.is_odd() and self.rng.random() < 0.25:
            return " " + self.flow(value, indent + " ")
        if isinstance(value, list):
            return "".join(f"\n{indent}-{self.list_item(item, indent + '  ')}" for item in value)
        return "".join(self.entry(key, self.inner(key, child), indent) for key, child in value.items())

    def list_item(self, item, indent):
        text = self.block(item, indent)
        return " " + text.lstrip() if isinstance(item, dict) else text

    def entry(self, key, value, indent):
        style = self.rng.choice(["explicit", "merged", "simple", "simple"]) if self.is_odd() else "simple"
        if style == "explicit":
            key_text = self.block_scalar(key, indent + "  ")
            return f"\n{indent}?{key_text}\n{indent}:{self.block(value, indent + '  ')}"
        if style == "merged" and key == "kind":
            return f"\n{indent}<<: {self.flow({key: value}, indent + ' ')}"
        return f"\n{indent}{self.scalar(key)}:{self.block(value, indent + '  ')}"

    def inner(self, key, value):
        """YAML inside a string is spelled again too."""
        documents = data_of(value) if key in KEYS_OF_INLINE_YAML and isinstance(value, str) else None
        if not documents or "$" in value:
            return value
        return Speller(self.rng).stream(documents)

    def flow(self, value, indent):
        separator = self.rng.choice([", ", f",\n{indent}", f", # more\n{indent}"])
        if isinstance(value, list):
            return "[" + separator.join(self.flow(item, indent) for item in value) + "]"
        if isinstance(value, dict):
            entries = (
                f"{self.scalar(key)}: {self.flow(self.inner(key, child), indent)}" for key, child in value.items()
            )
            return "{" + separator.join(entries) + "}"
        return self.scalar(value)

    def block_scalar(self, value, indent):
        if not isinstance(value, str) or not self.is_odd():
            return " " + self.scalar(value)
        style = self.rng.choice(["next line", "after a comment", "block", "broken", "other"])
        is_word = SAFE_WITHOUT_QUOTES.fullmatch(value)
        if style == "next line":
            return f"\n{indent}{self.scalar(value)}"
        if style == "after a comment":
            return f" # see below\n{indent}{self.scalar(value)}"
        if style == "block" and is_word:
            return f" {self.rng.choice('|>')}-\n{indent}{value}"
        if style == "broken" and is_word:
            middle = len(value) // 2
            return f' "{value[:middle]}\\\n{indent}{value[middle:]}"'
        return " " + self.scalar(value)

    def scalar(self, value):
        if not isinstance(value, str):
            return json.dumps(value)
        is_word = SAFE_WITHOUT_QUOTES.fullmatch(value) and scalar_value(value) == value
        usual = value if is_word else json.dumps(value, ensure_ascii=False)
        if not self.is_odd() or "$" in value:  # Flux substitutes variables in the text, so their spelling counts.
            return usual
        if value in self.anchors:
            return f"*{self.anchors[value]} "
        style = self.rng.choice(["single", "double", "escaped", "escaped", "tagged", "anchored"])
        if style == "single" and value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        if style == "escaped" and value.isascii():
            return '"' + "".join(map(self.escaped, value)) + '"'
        if style == "tagged":
            return f"!!str {usual}"
        if style == "anchored":
            self.anchors[value] = f"a{len(self.anchors)}"
            return f"&{self.anchors[value]} {usual}"
        return json.dumps(value, ensure_ascii=False)

    def escaped(self, character):
        if character.isalnum() and self.rng.random() < 0.6:
            return character
        return self.rng.choice([r"\x%02x", r"\u%04x", r"\U%08X"]) % ord(character)
