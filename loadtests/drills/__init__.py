"""`./dev drill`: break one thing in the middle of a sale, and audit it. See docs/load-testing.md."""
