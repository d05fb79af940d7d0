"""The release of dralint itself."""

__version__ = "0.3.0"
