"""What runs before the nodes do: `prepare`, `migrate`, and the checks of the servers."""
