"""Timings against peers. See docs/performance.md."""
