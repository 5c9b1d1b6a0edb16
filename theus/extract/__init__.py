"""Bytes to FileFacts, in worker processes."""
