"""Output formats. Users' text stays text in each of them."""
