"""The shop. Only the names in docs/upgrading.md are public, and a package's `__all__` holds no others."""
