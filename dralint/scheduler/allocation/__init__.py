"""Chooses devices on one node for the claims of one pod, and keeps count of them. Start with `allocator.py`."""
