"""Layer 4: a card's life, as its sender, its readers and a relay each follow it."""
