"""One folder a framework or file format: when it applies, a query, and a few readers."""
