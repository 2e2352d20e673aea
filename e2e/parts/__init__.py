"""Starts the real servers and clients that the end-to-end tests and the benchmarks use."""
