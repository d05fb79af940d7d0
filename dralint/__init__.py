"""dralint says what a cluster would do with manifests that ask for devices.

The public interface is `check`, `Report`, `Finding` and `DralintError`; see docs/commands.md.
"""

from typing import TYPE_CHECKING

from dralint.version import __version__

if TYPE_CHECKING:
    from dralint.api import DralintError, Finding, Report, check

__all__ = ["DralintError", "Finding", "Report", "__version__", "check"]


def __getattr__(name: str) -> object:
    """Load the interface on first use, so that `dralint --help` does not pay for it."""
    if name not in __all__:
        raise AttributeError(name)
    from dralint import api

    return getattr(api, name)
