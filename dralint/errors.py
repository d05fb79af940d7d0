"""The error that stops a run."""


class DralintError(Exception):
    """dralint could not run. The message is one line, written for the user."""
