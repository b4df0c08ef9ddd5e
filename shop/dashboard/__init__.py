"""What staff use: the admin, the audit and the demo's data."""
