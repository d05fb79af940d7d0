"""Descriptions of how an operator builds pods. docs/custom-resources.md explains them for users."""
