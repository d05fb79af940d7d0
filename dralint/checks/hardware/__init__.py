"""The checks that judge manifests by the devices and nodes of an inventory."""
