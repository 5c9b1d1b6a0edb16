"""Pure functions of text: decoding, secrets, search terms and vectors."""
