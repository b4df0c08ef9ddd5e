"""Stock, and how it changes."""
