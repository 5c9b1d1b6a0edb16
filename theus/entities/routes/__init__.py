"""Routes: where they are declared, the prefixes that they gather, and the calls that hit them."""
