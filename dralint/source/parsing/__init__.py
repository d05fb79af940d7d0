"""Parses text into values with positions. `parser` chooses between the quick reader and the full parser."""
