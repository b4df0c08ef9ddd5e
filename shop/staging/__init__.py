"""A fleet in production's shape that takes no money and mails nobody, for load tests. See docs/staging.md."""
