"""Notices that the editor has ended without closing the connection."""

import os


class EditorProcesses:
    """The processes that the editor has named as its own."""

    def __init__(self) -> None:
        self._ids: set[int] = set()

    def watch(self, process_id: int | None) -> None:
        """A process that cannot be seen now is not watched. It may be outside the container that dralint runs in."""
        # On Windows, `os.kill` would end the process. An id below 1 stands for a group of processes.
        if os.name == "posix" and process_id is not None and process_id > 0 and _exists(process_id):
            self._ids.add(process_id)

    @property
    def one_has_ended(self) -> bool:
        return not all(map(_exists, self._ids))


def _exists(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)  # Signal 0 is never delivered.
    except PermissionError:
        return True
    except (ProcessLookupError, OverflowError):
        return False
    return True
