"""Turn results into text for a person or an LLM, within a token budget."""
