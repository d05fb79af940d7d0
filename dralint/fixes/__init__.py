"""Text edits: `--fix` and `migrate`. An edit splices text, and every other byte stays."""
