"""Typed views that are free of API versions: workloads, claims, classes, devices and drivers."""
