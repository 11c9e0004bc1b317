"""Layer 2: the rules of an artifact, its preview, its plaintext form and its changes. No keys."""
