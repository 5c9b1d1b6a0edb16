"""`check`: code that nothing reaches, and import cycles."""
