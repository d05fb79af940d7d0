"""The formats of `dralint usage`."""
