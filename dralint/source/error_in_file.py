"""The error for a mistake in a file that dralint cannot run without."""

from dralint.errors import DralintError
from dralint.source.text import Position
from dralint.words import shown_path


class ErrorInFile(DralintError):
    """Its text begins with the path and, if that is known, the position. The reason may quote the file."""

    def __init__(self, path: str, position: Position | None, reason: str) -> None:
        place = shown_path(path)
        if position is not None:
            place = f"{place}:{position.line}:{position.column}"
        super().__init__(f"{place}: {reason}")
        self.path = path
        self.position = position
        self.reason = reason
