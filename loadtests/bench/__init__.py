"""Benchmarks. Each module is one, with a `main(arguments)` that returns the exit status."""
