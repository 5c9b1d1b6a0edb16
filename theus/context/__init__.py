"""The package of instructions, notes, history and code that an LLM gets for a task."""
