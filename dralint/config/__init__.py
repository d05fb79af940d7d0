"""Reads .dralint.yaml and the files that it names."""
