"""`migrate`, which turns legacy limits into claims.

Start with `run.py`. `discovery/` finds the text that has to change together, `conversion/` edits it, and `outcome.py`
builds the project again to see that each pod gets what it had. `follow_up/` deals with what else rested on the limits.
"""
