"""Finds where each legacy limit is written. Nothing here changes a file.

A `WorkloadBuild` is a workload as one overlay or release builds it. Each of its `Part`s is a mapping that gives it a
limit. The builds that share a part are one `Candidate`, and are converted together or not at all.
"""
