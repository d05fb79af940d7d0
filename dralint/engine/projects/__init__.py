"""Finds the project that a path belongs to, and loads its configuration, files and clusters."""
