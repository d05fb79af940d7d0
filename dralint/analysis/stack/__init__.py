"""What the driver's settings and the queues mean for a claim. A check imports these only where they are in view."""
