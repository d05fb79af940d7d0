"""What a run admits that it could not check, and why."""
