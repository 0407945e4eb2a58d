"""Arrays in, frozen dataclasses out. A number that is undefined is NaN."""
