"""Keeps Python's garbage collector from searching the loaded projects again and again.

Each such search takes longer than several edits. So what is alive is frozen, until memory has grown.
"""

import gc
import sys

_GROWTH_BEFORE_FULL_SEARCH = 1.25


class GarbageCollection:
    """Unlike the other commands, the server runs for a long time, so it switches the collector on."""

    def __init__(self) -> None:
        gc.freeze()
        gc.enable()
        self._blocks_after_search = sys.getallocatedblocks()

    def after_work(self) -> None:
        """Call it once the diagnostics are published."""
        if sys.getallocatedblocks() > self._blocks_after_search * _GROWTH_BEFORE_FULL_SEARCH:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._blocks_after_search = sys.getallocatedblocks()
