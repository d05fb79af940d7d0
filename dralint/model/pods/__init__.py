"""Workloads and their pods: where an object keeps them, how many there are, and what they ask for."""
