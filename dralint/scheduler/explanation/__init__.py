"""Says why a pod is Pending.

`diagnosis.py` finds the reason for a pod that the planner could not place, and `pending.py` for a saved pod of an
inventory. `messages.py` turns a reason into English.
"""
