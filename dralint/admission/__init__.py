"""What the API server does with DRA objects and with the DRA fields of pods."""
