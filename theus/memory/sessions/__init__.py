"""Conversations: their transcripts, their summaries and the facts stated in them."""
