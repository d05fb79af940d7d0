"""Works out the edits and the new files for a candidate. Start with `converter.py`."""
