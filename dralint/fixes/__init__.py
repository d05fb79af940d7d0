"""`--fix` and `migrate`, which change files by replacing small parts of their text. Every other byte stays.

`fixer` and `migration/` decide which edits to make. A `Draft` makes them to one file's text and verifies each, and
a `Workspace` holds the results in memory, where they are linted before anything is saved.
"""
