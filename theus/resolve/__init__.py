"""Facts of all files in, edges out. One engine; no language is named here."""
