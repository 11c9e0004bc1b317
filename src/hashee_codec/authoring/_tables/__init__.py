"""Table blocks from data of any kind, and their pages."""
