"""A review as files."""
