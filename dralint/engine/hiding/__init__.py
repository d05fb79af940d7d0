"""The ways in which a user accepts a finding: a comment, an annotation or a baseline."""
