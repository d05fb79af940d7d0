"""Collects garbage between checks, and keeps Python's collector from searching the loaded projects again and again.

Such a search takes longer than several edits. So what is alive is frozen, until memory has grown.
"""

import gc
import sys

_GROWTH_BEFORE_FULL_SEARCH = 1.25


class GarbageCollection:
    """Unlike the other commands, the server runs for a long time, so it switches the collector on."""

    def __init__(self) -> None:
        gc.freeze()
        gc.enable()
        self._blocks_when_frozen = sys.getallocatedblocks()

    def after_check(self) -> None:
        """Each check leaves the model of the one before. It is freed now, while the user waits for nothing."""
        gc.collect()
        if sys.getallocatedblocks() > self._blocks_when_frozen * _GROWTH_BEFORE_FULL_SEARCH:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._blocks_when_frozen = sys.getallocatedblocks()
