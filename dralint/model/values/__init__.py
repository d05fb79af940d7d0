"""What can be read of a release whose chart is not rendered: its values and its patches."""
