"""Write results as text, markdown or xml, within a token budget."""
