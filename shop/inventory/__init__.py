"""Stock, how it changes, and its copy in Redis."""
