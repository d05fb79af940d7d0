"""Runs a check from end to end: finds the project, runs the rules, and sifts what they report."""
