"""Counts the devices that workloads ask for at their largest. Only policies and `dralint usage` import it."""
