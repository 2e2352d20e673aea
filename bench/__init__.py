"""Benchmarks. docs/performance.md has their methods and current figures."""
