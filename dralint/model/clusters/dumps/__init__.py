"""Reads the output of `kubectl get` one object at a time, since positions for all of it would not fit in memory."""
