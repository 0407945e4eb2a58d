"""What users keep: settings files, and output written whole."""
