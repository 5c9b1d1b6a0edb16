"""Plain records and ids, shared by every layer."""
