"""What `./dev` runs: the whole shop as supervised processes on one machine."""
