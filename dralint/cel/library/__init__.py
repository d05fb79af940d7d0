"""Every function that an expression can call. Importing a module declares its functions."""

from dralint.cel.library import collections, core, kubernetes, network, strings, times

__all__ = ["collections", "core", "kubernetes", "network", "strings", "times"]
