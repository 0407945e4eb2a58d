"""What users keep: saved reviews, settings files, and output written whole."""
