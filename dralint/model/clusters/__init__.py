"""What a cluster has already: its saved objects, nodes, devices and drivers."""
