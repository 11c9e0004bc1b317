"""Form cards from schemas and models, and their answers read back."""
