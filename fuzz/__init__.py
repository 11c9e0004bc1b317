"""Coverage-guided fuzzing of the public calls. `make fuzz` runs it; see docs/testing.md."""
