"""Builds the pods that an operator would make of an object, by its description. Each value keeps its position.

Most projects have no such object, so nothing here is imported until one is found.
"""
