"""`migrate`, which turns legacy limits into claims.

`candidates` finds the text that has to change together, `conversion` edits it, and `outcome` builds the project again
to see that each pod gets what it had. Then `quotas` and `decisions` deal with what else rested on the limits.
"""
