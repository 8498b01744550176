"""HTTP to the platforms: read-only, bounded and polite."""
