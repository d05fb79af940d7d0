"""`dralint usage`: who asks for how many devices, now and at an earlier revision."""
