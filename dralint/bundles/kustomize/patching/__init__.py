"""Reads patches, finds their targets and applies them."""
