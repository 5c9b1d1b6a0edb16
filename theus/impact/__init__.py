"""What a change reaches, and which tests to run for it."""
