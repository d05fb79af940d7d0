"""The error for a mistake in a file that dralint cannot run without."""

from dralint.errors import DralintError
from dralint.source.text import Position, shown_place


class ErrorInFile(DralintError):
    """Its text begins with the path and, if that is known, the position. The reason may quote the file."""

    def __init__(self, path: str, position: Position | None, reason: str) -> None:
        super().__init__(f"{shown_place(path, position)}: {reason}")
        self.path = path
        self.position = position
        self.reason = reason
