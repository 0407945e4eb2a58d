"""The mailing list: choosing its rows, what to say about them, and giving them back as they came."""
