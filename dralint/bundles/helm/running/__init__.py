"""Runs the helm program safely, and keeps its results. `runner` is the way in."""
